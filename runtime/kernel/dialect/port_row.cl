// Gives `count` pixels from column `x` as interleaved floats, with the border.
FUNCTION void $load_row(CONTEXT_PARAMS, float* row, int x, int count, int y) {
  int from = 0, to = 0;
#if $$FLAT
  const int source_row = $row_index(CONTEXT, y);
  if ($BORDER != BORDER_CONSTANT || source_row == y) {
    from = clamp(-x, 0, count);
    const int samples = (clamp($$WIDTH - x, from, count) - from) * $$CHANNELS;
    GLOBAL const uchar* source = $$row(CONTEXT, source_row) + (long)(x + from) * $$PIXEL_BYTES;
    float* target = row + from * $$CHANNELS;
    int i = 0;
    for (; i + LANES <= samples; i += LANES) put_lanes(target + i, load_lanes($$DEPTH, source, i));
    to = from + i / $$CHANNELS;
  }
#endif
  for (int i = from == 0 ? to : 0; i < count; i = i + 1 == from ? to : i + 1) put_pixel($$CHANNELS, row, i, $at(CONTEXT, x + i, y));
}
