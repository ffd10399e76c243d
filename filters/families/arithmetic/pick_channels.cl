FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  return pixel(channel(value, FROM_0), channel(value, FROM_1), channel(value, FROM_2), channel(value, FROM_3));
}
