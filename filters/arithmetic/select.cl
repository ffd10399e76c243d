#if CONSTANT
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel mask, Pixel chosen) {
  const Pixel otherwise = holding(DST_DEPTH, PIXEL_OF($otherwise));
#else
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel mask, Pixel chosen, Pixel otherwise) {
#endif
  mask = numbers_in(MASK_DEPTH, mask);
  EACH_CHANNEL(chosen, DST_CHANNELS, channel(mask, c % MASK_CHANNELS) != 0.0f ? channel(chosen, c) : channel(otherwise, c));
  return chosen;
}
