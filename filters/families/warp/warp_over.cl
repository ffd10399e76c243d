// A warp that is drawn over the image `under`, as `cv::BORDER_TRANSPARENT` draws.
#ifdef UNDER_WIDTH
#define $UNDER under_read(x, y)
#else
#define $UNDER splat(0.0f)
#endif

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const Position p = $position(CONTEXT, x, y);
#if BLENDS
  // The border is 0, and `under` stands in for it.
  if ($is_fill(CONTEXT, p)) return $UNDER;
  float across = 0.0f, down = 0.0f;
  UNROLL for (int i = -TAPS_BEFORE(TAPS); i <= TAPS / 2; ++i) {
    const float column = floor(p.x) + i, row = floor(p.y) + i;
    if (column < 0.0f || column >= SRC_WIDTH) across += tap_weight(TAPS, column - p.x);
    if (row < 0.0f || row >= SRC_HEIGHT) down += tap_weight(TAPS, row - p.y);
  }
  const float outside = across + down - across * down;
  const Pixel inside = $interpolated(CONTEXT, p);
  return outside == 0.0f ? inside : add_weighted(inside, outside, $UNDER);
#else
  const bool covered = (p.x >= 0.0f) & (p.y >= 0.0f) & (p.x < SRC_WIDTH - INSET) & (p.y < SRC_HEIGHT - INSET);
  return covered ? $interpolated(CONTEXT, p) : $UNDER;
#endif
}
