// Gives each channel from the guide's pixel and the mean of the fits around it.
FUNCTION float $fitted(Pixel guide, Pixel fit) {
  EACH_CHANNEL(guide, 3, channel(guide, c) - CENTRE(GUIDE_DEPTH));
  const float rest = FIT0_CHANNELS == 2 ? fit.y : fma(fit.y, guide.y, fma(fit.z, guide.z, fit.w));
  return fma(fit.x, guide.x, rest) + CENTRE(IMAGE_DEPTH);
}

#if DST_CHANNELS == 1
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel guide, Pixel a) {
  return pixel($fitted(guide, a), 0.0f, 0.0f, 0.0f);
}
#elif DST_CHANNELS == 2
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel guide, Pixel a, Pixel b) {
  return pixel($fitted(guide, a), $fitted(guide, b), 0.0f, 0.0f);
}
#elif DST_CHANNELS == 3
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel guide, Pixel a, Pixel b, Pixel c) {
  return pixel($fitted(guide, a), $fitted(guide, b), $fitted(guide, c), 0.0f);
}
#else
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel guide, Pixel a, Pixel b, Pixel c, Pixel d) {
  return pixel($fitted(guide, a), $fitted(guide, b), $fitted(guide, c), $fitted(guide, d));
}
#endif
