FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const float alpha = channel(value, SRC_CHANNELS - 1);
  EACH_CHANNEL(value, SRC_CHANNELS - 1, channel(value, c) * (alpha * (1.0f / FULL_SCALE(UNITS))));
  return with_channel(value, SRC_CHANNELS - 1, alpha);
}
