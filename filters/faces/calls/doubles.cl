// A double is a pixel of two words, the lower first. CHANNELS of them in a row make one pixel of floats.
#if WIDENS
FUNCTION Pixel $converted(float v) {
  const bool tiny = (as_uint(v) & 0x7f800000) == 0;
  // A subnormal float is its mantissa in units of 2^-149.
  const uint bits = tiny ? as_uint((float)(as_uint(v) & 0x7fffff)) : as_uint(v) & 0x7fffffff;
  const uint exponent = bits == 0 ? 0 : bits >= 0x7f800000 ? 2047 - 255 : tiny ? 896 - 149 : 896;
  return pixel(as_float(bits << 29), as_float(as_uint(v) & 0x80000000 | (bits >> 3) + (exponent << 20)), 0.0f, 0.0f);
}
#else
FUNCTION float $converted(Pixel words) {
  const uint low = as_uint(words.x), high = as_uint(words.y);
  const int exponent = (int)(high >> 20 & 2047) - 896;
  if (exponent >= 255) return as_float(high & 0x80000000 | (exponent == 1151 && (high << 12 | low) != 0 ? 0x7fc00000 : 0x7f800000));
  // The mantissa, with its leading 1, loses 29 bits, or more in a subnormal. A carry runs on into the exponent.
  const long mantissa = (long)(high & 0xfffff | 0x100000) << 32 | low;
  const int lost = min(30 - min(exponent, 1), 60);
  const uint rounded = mantissa + (((long)1 << lost - 1) - 1) + (mantissa >> lost & 1) >> lost;
  return as_float(high & 0x80000000 | rounded + ((uint)max(exponent - 1, 0) << 23));
}
#endif

#if CHANNELS == 1 && WIDENS
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) { return $converted(value.x); }
#elif CHANNELS == 1
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) { return splat($converted(value)); }
#elif WIDENS
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) { return $converted(channel(src_read((uint)x / CHANNELS, y), (uint)x % CHANNELS)); }
#else
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel p = splat(0.0f);
  EACH_CHANNEL(p, CHANNELS, $converted(src_read(x * CHANNELS + c, y)));
  return p;
}
#endif
