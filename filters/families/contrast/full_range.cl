FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel p) {
  const Pixel least = value_read(0, 0), range = value_read(1, 0) - least;
  const Pixel spread = holding(DST_DEPTH, (numbers_in(SRC_DEPTH, p) - least) * (FULL_SCALE(DST_DEPTH) / range));
  UNROLL for (int c = 0; c < COLOURS; ++c) {
    if (channel(range, c) > 0.0f && channel(range, c) < INFINITY) p = with_channel(p, c, channel(spread, c));
  }
  return p;
}
