// PLANE is in the order of `video::Plane`. Two rows of a separate chroma plane lie side by side in the frame.
FUNCTION bool $shift(CONTEXT_PARAMS, int* x, int* y, int count) {
  if (PLANE == 0) return true;
  const int row = *y + (PLANE == 3 ? DST_HEIGHT : 0);
  *x = PLANE == 1 ? 2 * *x : *x + (row & 1) * DST_WIDTH;
  *y = 2 * DST_HEIGHT + (PLANE == 1 ? row : row >> 1);
  return true;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  $shift(CONTEXT, &x, &y, 1);
  return PLANE == 1 ? with_channel(src_read(x, y), 1, src_read(x + 1, y).x) : src_read(x, y);
}
