// HSV, or with LIGHTNESS HLS. `$sixth` is a sixth of a turn in the image's units.
#define $WHITE FULL_SCALE(SRC_DEPTH)
// OpenCV's guard against dividing by 0.
#define $TINY (1.1920929e-7f * $WHITE)

#if INVERSE
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const float half_range = fmin(value.y, $WHITE - value.y) * value.z * (1.0f / $WHITE);
  const float high = LIGHTNESS ? value.y + half_range : value.z;
  const float range = LIGHTNESS ? 2.0f * half_range : value.z * value.y * (1.0f / $WHITE);
  const Pixel rgb = colour_of_hue(value.x * fast_reciprocal($sixth), high, range);
  return with_alpha(reversed_if(BLUE_FIRST, rgb), SRC_DEPTH, SRC_CHANNELS, value);
}
#else
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const Pixel rgb = reversed_if(BLUE_FIRST, value);
  const float high = highest_of(rgb), low = lowest_of(rgb), range = high - low;
  const float spread = hue_times_range(rgb, high, range);
#if SRC_DEPTH == U8 && !LIGHTNESS
  // OpenCV multiplies by reciprocals in 4096ths, and rounds halves up. None of those is near enough to a tie for the
  // error of a fast one to matter, and the products are exact.
  const float per_high = nearest_whole(255.0f * 4096.0f * fast_reciprocal(fmax(high, 1.0f)));
  const float per_range = nearest_whole($sixth * 4096.0f * fast_reciprocal(fmax(range, 1.0f)));
  const float hue = nearest_whole(fma(spread, per_range, 0.5f) * (1.0f / 4096.0f));
  return pixel(hue < 0.0f ? hue + nearest_whole(6.0f * $sixth) : hue, fma(range, per_high, 0.5f) * (1.0f / 4096.0f), high, value.w);
#else
  const float sixths = spread * fast_reciprocal(LIGHTNESS ? fmax(range, $TINY) : range + $TINY);
  const float hue = (sixths < 0.0f ? sixths + 6.0f : sixths) * $sixth, sum = high + low;
  if (!LIGHTNESS) return pixel(hue, range * $WHITE * fast_reciprocal(fabs(high) + $TINY), high, value.w);
  const float saturation = range * $WHITE * fast_reciprocal(sum < $WHITE ? sum : 2.0f * $WHITE - high - low);
  return pixel(range > $TINY ? hue : 0.0f, 0.5f * sum, range > $TINY ? saturation : 0.0f, value.w);
#endif
}
#endif
