// A step whose define is 0 would change nothing. With GREY_ONLY, the result is the grey whose mean contrast needs.
FUNCTION float $clipped(float v) { return fmin(fmax(v, 0.0f), FULL_SCALE(SRC_DEPTH)); }
FUNCTION float $grey(Pixel p) { return SRC_CHANNELS < 3 ? p.x : fma(p.x, 0.2989f, fma(p.y, 0.587f, p.z * 0.114f)); }
FUNCTION Pixel $away_from(float grey, Pixel p, float factor) {
  EACH_CHANNEL(p, 3, $clipped(fma(factor, channel(p, c), grey * (1.0f - factor))));
  return p;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  Pixel p = value;
  if (BRIGHTNESS) EACH_CHANNEL(p, 3, $clipped(channel(p, c) * $brightness));
  if (GREY_ONLY) return splat($grey(p));
#if CONTRAST
  p = $away_from(value_read(0, 0).x, p, $contrast);
#endif
  if (SATURATION && SRC_CHANNELS > 2) p = $away_from($grey(p), p, $saturation);
  if (HUE && SRC_CHANNELS > 2) {
    const float high = highest_of(p), range = high - lowest_of(p);
    p = colour_of_hue(fma(hue_times_range(p, high, range), fast_reciprocal(fmax(range, 1e-30f)), 6.0f * $hue), high, range);
  }
  return SRC_CHANNELS % 2 == 0 ? with_channel(p, SRC_CHANNELS - 1, channel(value, SRC_CHANNELS - 1)) : p;
}
