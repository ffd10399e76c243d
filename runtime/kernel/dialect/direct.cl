// The general variant: each thread evaluates PIXELS neighbours in a row, and writes them.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = (GROUP_X * ACROSS + (uint)THREAD % ACROSS) * PIXELS;
  const int y = GROUP_Y * (THREADS / ACROSS) + (uint)THREAD / ACROSS;
  if (y >= DST_HEIGHT) return;
#if PIXELS > 1
  if (x + PIXELS <= DST_WIDTH) {
    uint words[DST_WORDS];
    src_load(x * DST_CHANNELS, y, words);
    dst_store_words(x * DST_CHANNELS, y, words);
    return;
  }
  NO_UNROLL for (int i = x; i < DST_WIDTH; ++i) dst_write(i, y, src_read(i, y));
#else
  if (x < DST_WIDTH) dst_write(x, y, src_read(x, y));
#endif
}
