FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel result, Pixel original) {
  const float alpha = channel(original, DST_CHANNELS - 1);
  return with_channel(result, DST_CHANNELS - 1, alpha * (FULL_SCALE(DST_DEPTH) / FULL_SCALE(ORIGINAL_DEPTH)));
}
