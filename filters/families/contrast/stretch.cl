FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel p) {
  float least = 0.0f, most = value_read(0, 0).x, low = 0.0f;
#if BY_RANGE
  least = most, low = $low;
  UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
    least = fmin(least, channel(value_read(0, 0), c));
    most = fmax(most, channel(value_read(1, 0), c));
  }
#endif
  // OpenCV's least divisor is a double's epsilon.
  const float scale = most - least > 2.220446e-16f ? ($high - low) / (most - least) : 0.0f;
  p = numbers_in(SRC_DEPTH, p);
  EACH_CHANNEL(p, SRC_CHANNELS, fma(scale, channel(p, c) - least, low));
  return holding(DST_DEPTH, p);
}
