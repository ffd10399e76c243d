// Maps a fraction of white through the curve of IEC 61966-2-1: to linear light, or with ENCODE back.
FUNCTION float $curve(CONTEXT_PARAMS, float sample) {
  const float v = sample * (1.0f / FULL_SCALE(SRC_DEPTH));
#if TABLE
  return $table[as_uint(sample + 8388608.0f) & 255];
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
