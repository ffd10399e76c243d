// Maps a fraction of white through the curve of IEC 61966-2-1: to linear light, or with ENCODE back.
FUNCTION float $curve(CONTEXT_PARAMS, float sample) {
  const float v = sample * (1.0f / FULL_SCALE(SRC_DEPTH));
#if TABLE
  return $table[level_to_byte(sample)];
#elif ENCODE && ON_CPU && DST_DEPTH == U8
  // Up to white, a polynomial of the fourth root is good to 1/2500 of a level, in a third of the time.
  const float root = sqrt(sqrt(v > 1.0f ? 1.0f : v));
  const float high = fma(fma(fma(0.0682108179f, root, -0.318430126f), root, 0.657215238f), root, -0.852982938f);
  const float curved = fma(fma(fma(high, root, 1.36593378f), root, 0.139600962f), root, -0.0595462993f);
  return v <= 0.0031308f ? v * 12.92f : curved;
#elif ENCODE
  return v <= 0.0031308f ? v * 12.92f : fma(fast_exp2(fast_log2(v) * (1.0f / 2.4f)) - 1.0f, 1.055f, 1.0f);
#else
  return v <= 0.04045f ? v * (1.0f / 12.92f) : fast_exp2(fast_log2(fma(v - 1.0f, 1.0f / 1.055f, 1.0f)) * 2.4f);
#endif
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const int colours = SRC_CHANNELS > 2 ? 3 : 1;
  EACH_CHANNEL(value, SRC_CHANNELS,
               c < colours ? $curve(CONTEXT, channel(value, c)) * FULL_SCALE(DST_DEPTH)
                           : channel(value, c) * (FULL_SCALE(DST_DEPTH) / FULL_SCALE(SRC_DEPTH)));
  return value;
}
