// Mirrors rows of whole spans: each thread loads ROWS spans and reverses their pixels.
// It wins on large images whose pixels are under 8 bytes, and so too small to fill a load or a store one by one.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int s = (GROUP_X * ACROSS + (uint)THREAD % ACROSS) * DST_SPAN;
  const int y = (GROUP_Y * (THREADS / ACROSS) + (uint)THREAD / ACROSS) * ROWS;
  if (s >= DST_WIDTH * DST_CHANNELS || y >= DST_HEIGHT) return;
  uint words[ROWS][DST_WORDS];
  UNROLL for (int j = 0; j < ROWS; ++j) {
    const int row = min(y + j, DST_HEIGHT - 1);
    src_load(DST_WIDTH * DST_CHANNELS - DST_SPAN - s, MIRROR_Y ? DST_HEIGHT - 1 - row : row, words[j]);
  }
  UNROLL for (int j = 0; j < ROWS; ++j) {
    uint reversed[DST_WORDS];
    UNROLL for (int i = 0; i < DST_SPAN; ++i) {
      const int from = DST_SPAN - (i / DST_CHANNELS + 1) * DST_CHANNELS + i % DST_CHANNELS;
      insert_bits(DST_DEPTH, reversed, i, extract_bits(DST_DEPTH, words[j], from));
    }
    if (y + j < DST_HEIGHT) dst_store_words(s, y + j, reversed);
  }
}
