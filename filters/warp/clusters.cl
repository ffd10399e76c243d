// Each thread gives one pixel at a time. The 32 threads that run in step cover a cluster, CLUSTER_WIDTH across, so that
// their taps share cache lines at any angle. Four in a row make a square, which a texture unit takes at once.
#define $CLUSTER_HEIGHT (32 / CLUSTER_WIDTH)

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const uint lane = (uint)THREAD % 32, cluster = (uint)THREAD / 32;
  const uint column = CLUSTER_WIDTH == 32 ? lane : lane / 4 * 2 % CLUSTER_WIDTH + lane % 2;
  const uint row = CLUSTER_WIDTH == 32 ? 0 : lane / (2 * CLUSTER_WIDTH) * 2 + lane / 2 % 2;
  const int x = GROUP_X * 32 + cluster % $CLUSTER_HEIGHT * CLUSTER_WIDTH + column;
  int y = GROUP_Y * (TURNS * THREADS / 32) + cluster / $CLUSTER_HEIGHT * $CLUSTER_HEIGHT + row;
  if (x >= DST_WIDTH) return;
  NO_UNROLL for (int turn = 0; turn < TURNS && y < DST_HEIGHT; ++turn, y += THREADS / 32) {
    dst_write(x, y, $pixel(CONTEXT, x, y));
  }
}
