FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  return holding(DST_DEPTH, fma(numbers_in(SRC_DEPTH, value), PIXEL_OF($gain), PIXEL_OF($bias)));
}
