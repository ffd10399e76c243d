FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel p) {
  UNROLL for (int c = 0; c < COLOURS; ++c) p = with_channel(p, c, value_read(small_to_int(channel(p, c)), c).x);
  return p;
}
