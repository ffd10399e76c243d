// Mirrors the input along x and y, then swaps the axes; each only if its flag is set.
FUNCTION void $mirror(CONTEXT_PARAMS, int* x, int* y) {
#if SOMETIMES
  if ($when == 0.0f) return;
#endif
  if (MIRROR_X) *x = SRC_WIDTH - 1 - *x;
  if (MIRROR_Y) *y = SRC_HEIGHT - 1 - *y;
}

FUNCTION bool $shift(CONTEXT_PARAMS, int* x, int* y, int count) {
  $mirror(CONTEXT, x, y);
  return !MIRROR_X && !SWAP;
}

FUNCTION bool $place(CONTEXT_PARAMS, int* x, int* y) {
  int across = *x, down = *y;
  $mirror(CONTEXT, &across, &down);
  *x = SWAP ? down : across;
  *y = SWAP ? across : down;
  return true;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  int across = SWAP ? y : x, down = SWAP ? x : y;
  $mirror(CONTEXT, &across, &down);
  return src_read(across, down);
}
