FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  value = numbers_in(SRC_DEPTH, value);
#if SCALES
  EACH_CHANNEL(value, SRC_CHANNELS, fma($scale * $white, channel(value, c), $offset));
#endif
  return holding(DST_DEPTH, value);
}
