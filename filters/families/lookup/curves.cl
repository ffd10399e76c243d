// The first MAPPED channels go through curves; a further one is alpha. An 8-bit image has an entry for each value.
FUNCTION float $through_curve(CONTEXT_PARAMS, int c, float value) {
  const int curve = CURVES == 1 ? 0 : c;
#if SRC_DEPTH == U8
  // Bytes, where they will do, keep a curve within two cache lines.
  const int entry_depth = DST_DEPTH == U8 ? U8 : F32;
  const uint entry = curve * 256 + level_to_byte(value);
  return from_bits(entry_depth, load_global_bits(entry_depth, (GLOBAL const uchar*)$table, entry));
#else
  const float place = fmin(fmax(fma(value, $scale[curve], $offset[curve]), 0.0f), (float)($length - 1));
  const int entry = (int)place;
  GLOBAL const float* entries = $table + curve * $length;
  return fma(place - (float)entry, entries[min(entry + 1, $length - 1)] - entries[entry], entries[entry]);
#endif
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  Pixel result = value;
  EACH_CHANNEL(result, SRC_CHANNELS, channel(value, c) * (FULL_SCALE(DST_DEPTH) / FULL_SCALE(SRC_DEPTH)));
  UNROLL for (int c = 0; c < MAPPED; ++c) {
    result = with_channel(result, c, $through_curve(CONTEXT, c, channel(value, c)));
  }
  return result;
}
