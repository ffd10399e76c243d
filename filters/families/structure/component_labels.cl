// A thread paints four pixels in each of four rows. They belong to two runs at most.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = (GROUP_X * 64 + THREAD % 64) * 4, top = (GROUP_Y * 4 + THREAD / 64) * 4;
  if (x >= DST_WIDTH) return;
  uint rows[4];
  UNROLL for (int r = 0; r < 4; ++r) rows[r] = as_uint(src_read(x / 32, min(top + r, SRC_HEIGHT - 1)).x);
  UNROLL for (int r = 0; r < 4; ++r) {
    const uint own = rows[r] >> x % 32 & 15, run = lowest_run(own);
    int first = 0, second = 0;
    if (top + r >= DST_HEIGHT) continue;
    if (own != 0) {
      const int node = node_at((top + r) * SRC_WIDTH + x / 32, rows[r], x % 32 + lowest_bit(own));
      first = $label(CONTEXT, node);
      if (own != run) second = $label(CONTEXT, node + 1);
    }
    uint words[4];
    UNROLL for (int i = 0; i < 4; ++i) words[i] = run >> i & 1 ? first : own >> i & 1 ? second : 0;
    dst_store_words(x, top + r, words);
  }
}
