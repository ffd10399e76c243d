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

// The same for an 8-bit image, as it is stored.
FUNCTION void $load_bytes(CONTEXT_PARAMS, uchar* row, int x, int count, int y) {
  int from = 0, to = 0;
#if $$FLAT
  const int source_row = $row_index(CONTEXT, y);
  if ($BORDER != BORDER_CONSTANT || source_row == y) {
    from = clamp(-x, 0, count);
    to = clamp($$WIDTH - x, from, count);
    GLOBAL const uchar* source = $$row(CONTEXT, source_row) + (long)(x + from) * $$CHANNELS;
    for (int i = 0; i < (to - from) * $$CHANNELS; ++i) row[from * $$CHANNELS + i] = source[i];
  }
#endif
  for (int i = from == 0 ? to : 0; i < count; i = i + 1 == from ? to : i + 1) {
    const Pixel p = $at(CONTEXT, x + i, y);
    UNROLL for (int c = 0; c < $$CHANNELS; ++c) row[i * $$CHANNELS + c] = (uchar)channel(p, c);
  }
}
