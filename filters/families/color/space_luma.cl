// Luma and two scaled differences from it: red's first, or with BLUE_SECOND blue's. For integers the weights are
// OpenCV's 16384ths, whose 8-bit sums are exact, and $NUDGE makes their halves round up.
#define $NUDGE (IS_FLOAT(SRC_DEPTH) ? 0.0f : 0.5f / 16384.0f)
#define $MIDDLE (IS_FLOAT(SRC_DEPTH) ? 0.5f : (FULL_SCALE(SRC_DEPTH) + 1.0f) / 2.0f)

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
#if INVERSE
  const float red = (BLUE_SECOND ? value.z : value.y) - $MIDDLE, blue = (BLUE_SECOND ? value.y : value.z) - $MIDDLE;
  const float luma = value.x + $NUDGE;
  const Pixel rgb = pixel(fma(red, $weights[0], luma), fma(red, $weights[1], fma(blue, $weights[2], luma)),
                          fma(blue, $weights[3], luma), 0.0f);
  return with_alpha(reversed_if(BLUE_FIRST, rgb), SRC_DEPTH, SRC_CHANNELS, value);
#else
  const Pixel rgb = reversed_if(BLUE_FIRST, value);
  float luma = fma(rgb.x, $weights[0], fma(rgb.y, $weights[1], fma(rgb.z, $weights[2], $NUDGE)));
  if (!IS_FLOAT(SRC_DEPTH)) luma = nearest_whole(luma);
  const float red = fma(rgb.x - luma, $weights[3], $MIDDLE + $NUDGE), blue = fma(rgb.z - luma, $weights[4], $MIDDLE + $NUDGE);
  return BLUE_SECOND ? pixel(luma, blue, red, value.w) : pixel(luma, red, blue, value.w);
#endif
}
