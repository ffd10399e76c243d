FUNCTION float $decided(float a, float level, float value) {
  if (!IS_FLOAT(SRC_DEPTH)) level = floor(level);
  if (a > level) return MODE == 0 ? value : MODE == 2 ? level : MODE == 3 ? a : 0.0f;
  return MODE == 1 ? value : MODE == 2 || MODE == 4 ? a : 0.0f;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel p) {
  const Pixel levels = value_read(0, 0);
  UNROLL for (int c = 0; c < COMPUTED; ++c) p = with_channel(p, c, $decided(channel(p, c), channel(levels, c % VALUE_CHANNELS), $passed));
  return p;
}
