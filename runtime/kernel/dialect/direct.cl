// The general variant on a GPU: each thread evaluates PIXELS neighbours in each of a few rows, and writes them.
FUNCTION void $write_pixels(CONTEXT_PARAMS, int x, int y) {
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

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = (GROUP_X * ACROSS + (uint)THREAD % ACROSS) * PIXELS;
  const int turns = $turns;
  int y = GROUP_Y * turns * (THREADS / ACROSS) + (uint)THREAD / ACROSS;
  NO_UNROLL for (int turn = 0; turn < turns && y < DST_HEIGHT; ++turn, y += THREADS / ACROSS) $write_pixels(CONTEXT, x, y);
}
