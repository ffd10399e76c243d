// A table's entry is the first of two pixels, times 512, plus the second's weight in 256ths.
FUNCTION Pixel $across(CONTEXT_PARAMS, uint entry, int y) {
  const int x = entry >> 9;
  const float weight = small_to_float(entry & 511);
  return add_weighted(src_read(x, y) * (256.0f - weight), weight, src_read(min(x + 1, SRC_WIDTH - 1), y));
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const uint column = $columns[x], row = $rows[y];
  const float weight = small_to_float(row & 511);
  const Pixel sum = add_weighted($across(CONTEXT, column, row >> 9) * (256.0f - weight), weight,
                                 $across(CONTEXT, column, min((int)(row >> 9) + 1, SRC_HEIGHT - 1)));
  return floor((sum + 32768.0f) * (1.0f / 65536.0f));
}
