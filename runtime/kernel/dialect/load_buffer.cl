// Loads the span that starts at sample `s`, with the widest accesses that the alignment allows.
FUNCTION void $load(CONTEXT_PARAMS, int s, int y, uint* words) {
  GLOBAL const uchar* first = $$row(CONTEXT, y) + s * SAMPLE_BYTES($$DEPTH);
#if $ALIGNMENT >= 4 || $$DEPTH == F32
  MOVE_WORDS(load_global, words, (GLOBAL const uint*)first, $WORDS, $ALIGNMENT);
#else
  // The words around a span at either end of the image could lie outside its memory.
  if ((y <= 0 || y >= $$HEIGHT - 1) && (s < 4 || s + $SPAN + 4 > $$WIDTH * $$CHANNELS)) {
    UNROLL for (int i = 0; i < $SPAN; ++i) insert_bits($$DEPTH, words, i, load_global_bits($$DEPTH, first, i));
    return;
  }
  const int skew = (int)((size_t)first & 3);
  uint around[$WORDS + 1];
  MOVE_WORDS(load_global, around, (GLOBAL const uint*)(first - skew), $WORDS + 1, 4);
  UNROLL for (int w = 0; w < $WORDS; ++w) words[w] = shift_pair(around[w], around[w + 1], skew * 8);
#endif
}
