// L*a*b* by its formulas. `$matrix` goes between linear colours and XYZ over the white point's.
#define $WHITE FULL_SCALE(SRC_DEPTH)
#define $PER_L (IS_FLOAT(SRC_DEPTH) ? 1.0f : $WHITE / 100.0f)
#define $PER_AB (IS_FLOAT(SRC_DEPTH) ? 1.0f : $WHITE / 255.0f)
#define $AB_ZERO (IS_FLOAT(SRC_DEPTH) ? 0.0f : 128.0f * $PER_AB)

// The library's functions would keep a CPU from vectorising.
FUNCTION float $power(float v, float exponent) { return fast_exp2((ON_CPU ? fast_log2(v) : log2(v)) * exponent); }

FUNCTION float $row(CONTEXT_PARAMS, int row, Pixel p) {
  return fma(p.x, $matrix[row * 3], fma(p.y, $matrix[row * 3 + 1], p.z * $matrix[row * 3 + 2]));
}

#if INVERSE
FUNCTION float $cubed(float f) { return f > 6.0f / 29.0f ? f * f * f : (f - 4.0f / 29.0f) * (108.0f / 841.0f); }
FUNCTION float $encoded(float light) {
  light = clamp(light, 0.0f, 1.0f);
  if (LINEAR) return light;
  return light <= 0.0031308f ? light * 12.92f : fma($power(light, 1.0f / 2.4f), 1.055f, -0.055f);
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const float f = (value.x * (1.0f / $PER_L) + 16.0f) * (1.0f / 116.0f);
  const Pixel xyz = pixel($cubed(fma(value.y - $AB_ZERO, 1.0f / (500.0f * $PER_AB), f)), $cubed(f),
                          $cubed(fma(value.z - $AB_ZERO, -1.0f / (200.0f * $PER_AB), f)), 0.0f);
  Pixel rgb = value;
  EACH_CHANNEL(rgb, 3, $encoded($row(CONTEXT, c, xyz)) * $WHITE);
  return with_alpha(reversed_if(BLUE_FIRST, rgb), SRC_DEPTH, SRC_CHANNELS, value);
}
#else
FUNCTION float $root(float t) { return t > 216.0f / 24389.0f ? (ON_CPU ? $power(t, 1.0f / 3.0f) : cbrt(t)) : fma(t, 841.0f / 108.0f, 4.0f / 29.0f); }
FUNCTION float $decoded(float v) {
  v = clamp(v * (1.0f / $WHITE), 0.0f, 1.0f);
  if (LINEAR) return v;
  return v <= 0.04045f ? v * (1.0f / 12.92f) : $power((v + 0.055f) * (1.0f / 1.055f), 2.4f);
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  Pixel light = reversed_if(BLUE_FIRST, value), f = value;
  EACH_CHANNEL(light, 3, $decoded(channel(light, c)));
  EACH_CHANNEL(f, 3, $root($row(CONTEXT, c, light)));
  return pixel(fma(f.y, 116.0f, -16.0f) * $PER_L, fma(f.x - f.y, 500.0f * $PER_AB, $AB_ZERO),
               fma(f.y - f.z, 200.0f * $PER_AB, $AB_ZERO), value.w);
}
#endif
