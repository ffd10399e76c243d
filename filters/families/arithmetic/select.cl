#if CONSTANTS
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel mask, Pixel chosen) {
  Pixel otherwise = chosen;
  EACH_CHANNEL(otherwise, DST_CHANNELS, $otherwise[c % CONSTANTS]);
  otherwise = holding(DST_DEPTH, otherwise);
#else
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel mask, Pixel chosen, Pixel otherwise) {
#endif
  mask = numbers_in(MASK_DEPTH, mask);
  EACH_CHANNEL(chosen, DST_CHANNELS, channel(mask, c % MASK_CHANNELS) != 0.0f ? channel(chosen, c) : channel(otherwise, c));
  return chosen;
}
