// An alpha that overshot still divides, which keeps the colour.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const float alpha = channel(value, SRC_CHANNELS - 1);
  const bool is_clear = round_sample(DST_DEPTH, alpha) < 1e-30f;
  if (!ON_CPU && is_clear) return splat(0.0f);
  const float gain = FULL_SCALE(UNITS) / alpha;
  EACH_CHANNEL(value, SRC_CHANNELS, is_clear ? 0.0f : c == SRC_CHANNELS - 1 ? alpha : channel(value, c) * gain);
  return value;
}
