// An alpha that overshot still divides, which keeps the colour.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const float alpha = channel(value, SRC_CHANNELS - 1);
  if (round_sample(DST_DEPTH, alpha) < 1e-30f) return splat(0.0f);
  return with_channel(value * (FULL_SCALE(UNITS) / alpha), SRC_CHANNELS - 1, alpha);
}
