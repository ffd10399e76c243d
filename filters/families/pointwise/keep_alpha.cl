FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel result, Pixel original) {
  return with_channel(result, DST_CHANNELS - 1, channel(original, DST_CHANNELS - 1) * $factor);
}
