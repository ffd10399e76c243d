// 8-bit L*a*b* in OpenCV's fixed point, which strays from the formulas by more than a level. lab.cpp makes the tables.
#if INVERSE
// In 16384ths.
FUNCTION int $cubed(int f) { return f > 3390 ? (f * f >> 14) * f >> 14 : f * 108 / 841 - 290; }

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const int both = $by_lightness[small_to_int(value.x)], light = both & 65535, f = both >> 16;
  const int cie_x = $cubed(f + (small_to_int(value.y) * 268435 + 128 >> 13) - 4194);
  const int cie_z = $cubed(f - (small_to_int(value.z) * 41943 + 16 >> 9) + 10484);
  Pixel rgb = value;
  UNROLL for (int c = 0; c < 3; ++c) {
    const int sum = (int)$matrix[c * 3] * cie_x + (int)$matrix[c * 3 + 1] * light + (int)$matrix[c * 3 + 2] * cie_z;
    const int colour = clamp(sum + 8192 >> 14, 0, 4095);
#if LINEAR
    rgb = with_channel(rgb, c, small_to_float(colour * 255 >> 12));
#else
    rgb = with_channel(rgb, c, small_to_float(load_global_bits(U8, (GLOBAL const uchar*)$encoded, colour)));
#endif
  }
  return with_alpha(reversed_if(BLUE_FIRST, rgb), U8, SRC_CHANNELS, value);
}
#else
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  Pixel light = reversed_if(BLUE_FIRST, value), f = value;
#if LINEAR
  light = light * 8.0f;
#else
  EACH_CHANNEL(light, 3, $decoded[small_to_int(channel(light, c))]);
#endif
  // Every sum is exact, and the added 0.5 makes its halves round up.
  UNROLL for (int c = 0; c < 3; ++c) {
    const float sum = fma(light.x, $matrix[c * 3], fma(light.y, $matrix[c * 3 + 1], fma(light.z, $matrix[c * 3 + 2], 0.5f)));
    f = with_channel(f, c, $roots[small_to_int(sum * (1.0f / 4096.0f))]);
  }
  const Pixel sums = pixel(fma(f.y, 296.0f, -1336934.0f), (f.x - f.y) * 500.0f, (f.y - f.z) * 200.0f, 0.0f);
  return pixel(nearest_whole((sums.x + 0.5f) * (1.0f / 32768.0f)), nearest_whole((sums.y + 0.5f) * (1.0f / 32768.0f)) + 128.0f,
               nearest_whole((sums.z + 0.5f) * (1.0f / 32768.0f)) + 128.0f, value.w);
}
#endif
