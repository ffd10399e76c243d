FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const float alpha = channel(value, SRC_CHANNELS - 1);
  return with_channel(value * (alpha * (1.0f / FULL_SCALE(UNITS))), SRC_CHANNELS - 1, alpha);
}
