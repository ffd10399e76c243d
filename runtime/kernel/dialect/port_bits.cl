// The stored bits of each sample of a pixel inside the image, with no trip through floats where it lies in memory.
FUNCTION void $read_bits(CONTEXT_PARAMS, int x, int y, uint* bits) {
#if $$FLAT
  GLOBAL const uchar* first = $$row(CONTEXT, y) + (long)x * $$PIXEL_BYTES;
  UNROLL for (int c = 0; c < $$CHANNELS; ++c) {
    bits[c] = $$PIXEL_BYTES == 4 && $$ALIGNMENT >= 4 ? *(GLOBAL const uint*)first << (32 - (c + 1) * 32 / $$CHANNELS) >> (32 - 32 / $$CHANNELS)
                                                     : load_global_bits($$DEPTH, first, c);
  }
#else
  const Pixel p = $$read(CONTEXT, x, y);
  UNROLL for (int c = 0; c < $$CHANNELS; ++c) bits[c] = to_bits($$DEPTH, channel(p, c));
#endif
}
