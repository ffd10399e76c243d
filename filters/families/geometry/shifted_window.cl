// The part of the input that starts at `$left`, `$top`. With PADS it reaches beyond the edges.
#if FROM_DEVICE
#define $left clamp(round_to_int($corner[0]), 0, SRC_WIDTH - DST_WIDTH)
#define $top clamp(round_to_int($corner[1]), 0, SRC_HEIGHT - DST_HEIGHT)
#endif

FUNCTION bool $shift(CONTEXT_PARAMS, int* x, int* y, int count) {
  *x += $left;
  *y += $top;
  return !PADS || (*x >= 0 && *x + count <= SRC_WIDTH && (uint)*y < (uint)SRC_HEIGHT);
}

FUNCTION bool $place(CONTEXT_PARAMS, int* x, int* y) {
  *x -= $left;
  *y -= $top;
  return (uint)*x < (uint)DST_WIDTH && (uint)*y < (uint)DST_HEIGHT;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const bool inside = $shift(CONTEXT, &x, &y, 1);
#if $src_BORDER == BORDER_CONSTANT
  // `src_at` would first work out the nearest pixel, which may be a whole absorbed stage.
  return inside ? src_read(x, y) : holding(SRC_DEPTH, PIXEL_OF($src_fill));
#else
  return PADS ? src_at(x, y) : src_read(x, y);
#endif
}
