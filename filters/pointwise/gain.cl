FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  return fma(value, PIXEL_OF($gain), PIXEL_OF($bias));
}
