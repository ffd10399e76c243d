// RED, GREEN and BLUE are the input's channels of those colours. REVERSED says that the result starts with blue.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const float red = channel(value, RED), green = channel(value, GREEN), blue = channel(value, BLUE);
  const float alpha = SRC_CHANNELS % 2 == 0 ? channel(value, SRC_CHANNELS - 1) : FULL_SCALE(SRC_DEPTH);
#if DST_CHANNELS > 2
  return REVERSED ? pixel(blue, green, red, alpha) : pixel(red, green, blue, alpha);
#else
#if SRC_CHANNELS <= 2
  const float grey = green;
#elif IS_FLOAT(SRC_DEPTH)
  const float grey = fma(red, 0.299f, fma(green, 0.587f, blue * 0.114f));
#else
  // OpenCV's 15-bit weights. An 8-bit sum is exact, and the last term makes its halves round up.
  const float grey = fma(red, 9798.0f, fma(green, 19235.0f, fma(blue, 3735.0f, 0.5f))) * (1.0f / 32768.0f);
#endif
  return pixel(grey, alpha, 0.0f, 0.0f);
#endif
}
