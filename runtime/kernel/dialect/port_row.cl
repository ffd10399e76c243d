// Gives `count` pixels from column `x`, interleaved and with the border: as floats, or those of an 8-bit image as bytes.
FUNCTION void $load_run(CONTEXT_PARAMS, int depth, void* row, int x, int count, int y) {
  const int source_row = $row_index(CONTEXT, y);
  const bool is_fill = $BORDER == BORDER_CONSTANT && source_row != y;
  const int from = clamp(-x, 0, count), inside = is_fill ? 0 : clamp($$WIDTH - x, from, count) - from;
  // Whole vectors of pixels inside the image need no border.
#if $$FLAT
  GLOBAL const uchar* source = $$row(CONTEXT, source_row) + (long)(x + from) * $$PIXEL_BYTES;
  const int samples = depth == U8 ? inside * $$CHANNELS : inside * $$CHANNELS & -LANES, to = from + samples / $$CHANNELS;
  if (depth == U8) {
    for (int i = 0; i < samples; ++i) ((uchar*)row)[from * $$CHANNELS + i] = source[i];
  } else {
    for (int i = 0; i < samples; i += LANES) put_lanes((float*)row + from * $$CHANNELS + i, load_lanes($$DEPTH, source, i));
  }
#else
  const int to = from + (inside & -LANES);
  NO_UNROLL for (int i = from; i < to; ++i) put_in_run(depth, $$CHANNELS, row, i, $$read(CONTEXT, x + i, source_row));
#endif
  for (int i = from == 0 ? to : 0; i < count; i = i + 1 == from ? to : i + 1) {
    put_in_run(depth, $$CHANNELS, row, i, $at(CONTEXT, x + i, y));
  }
}

FUNCTION void $load_row(CONTEXT_PARAMS, float* row, int x, int count, int y) { $load_run(CONTEXT, F32, row, x, count, y); }
FUNCTION void $load_bytes(CONTEXT_PARAMS, uchar* row, int x, int count, int y) { $load_run(CONTEXT, U8, row, x, count, y); }

// Sample `s` of row `y` will be loaded soon. It may lie anywhere.
FUNCTION void $prefetch(CONTEXT_PARAMS, long s, int y) {
#if $$FLAT
  PREFETCH($$row(CONTEXT, y) + s * SAMPLE_BYTES($$DEPTH));
#endif
}

// A pixel inside the image but not in its last column, in one load. Channels that the image lacks may hold anything.
FUNCTION Pixel $read_loosely(CONTEXT_PARAMS, int x, int y) {
#if $$FLAT && $$CHANNELS > 1 && ($$DEPTH == U8 || $$DEPTH == U16 || $$DEPTH == F32)
  GLOBAL const uchar* first = $$row(CONTEXT, y) + (long)x * $$PIXEL_BYTES;
  if ($$DEPTH == F32) return *(GLOBAL const LoosePixel*)first;
  return CONVERT($$DEPTH == U8 ? CONVERT(*(GLOBAL const LooseByteQuad*)first, int4) : CONVERT(*(GLOBAL const LooseShortQuad*)first, int4), Pixel);
#else
  return $$read(CONTEXT, x, y);
#endif
}
