// The least of each STRETCH pixels of a row.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * 32 + THREAD % 32, y = GROUP_Y * 8 + THREAD / 32;
  if (x >= DST_WIDTH || y >= DST_HEIGHT) return;
  float least = INFINITY;
  if ((x + 1) * STRETCH <= SRC_WIDTH) {
    uint words[STRETCH];
    src_load(x * STRETCH, y, words);
    UNROLL for (int i = 0; i < STRETCH; ++i) least = fmin(least, as_float(words[i]));
  } else {
    for (int i = x * STRETCH; i < SRC_WIDTH; ++i) least = fmin(least, src_read(i, y).x);
  }
  dst_write(x, y, splat(least));
}
