// Loads the span that starts at sample `s`, with the widest accesses that the alignment allows.
FUNCTION void $load(CONTEXT_PARAMS, int s, int y, uint* words) {
  GLOBAL const uchar* first = $$row(CONTEXT, y) + s * SAMPLE_BYTES($$DEPTH);
#if $ALIGNMENT >= 4 || SAMPLE_BYTES($$DEPTH) == 4
  MOVE_WORDS(load_global, words, (GLOBAL const uint*)first, $WORDS, $ALIGNMENT);
#else
  // Memory starts on a word, but may end inside one, so the last is read in pieces. A branch here would make each load
  // wait for the one before.
  const int skew = (int)((size_t)first & 3);
  uint around[$WORDS + 1];
  MOVE_WORDS(load_global, around, (GLOBAL const uint*)(first - skew), $WORDS, 4);
  const uint pair = *(GLOBAL const ushort*)(first - skew + $WORDS * 4 - (skew < 2 ? 2 : 0));
  const uint last = $$DEPTH == U8 ? first[$WORDS * 4 - 1] : 0;
  around[$WORDS] = skew == 1 ? last : pair | last << 16;
  UNROLL for (int w = 0; w < $WORDS; ++w) words[w] = shift_pair(around[w], around[w + 1], skew * 8);
#endif
}
