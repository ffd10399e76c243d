// Zeroes a result that later passes add to.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  UNROLL for (int turn = 0; turn < 4; ++turn) {
    const int x = (GROUP_X * 4 + turn) * THREADS + THREAD;
    if (x < DST_WIDTH && GROUP_Y < DST_HEIGHT) dst_write(x, GROUP_Y, splat(0.0f));
  }
}
