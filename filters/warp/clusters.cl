// Each thread gives a square of SIDE pixels a side in each turn. The 32 threads that run in step lie in a cluster,
// CLUSTER_WIDTH across, so that their taps share cache lines at any angle. Each four make a square, which a texture unit
// takes at once.
//
// A quad is 2x2 pixels from even coordinates. Where its footprints are alike, `$quad` lays out their taps once and
// gives all four, as `$pixel` would.
#define $CLUSTER_HEIGHT (32 / CLUSTER_WIDTH)

FUNCTION void $write_square(CONTEXT_PARAMS, int x, int y) {
#if SIDE == 2
  Pixel values[4];
  if (x + 1 < DST_WIDTH && y + 1 < DST_HEIGHT && $quad(CONTEXT, x, y, values)) {
    UNROLL for (int k = 0; k < 4; ++k) dst_write(x + k % 2, y + k / 2, values[k]);
    return;
  }
#endif
  NO_UNROLL for (uint k = 0; k < SIDE * SIDE; ++k) {
    const int column = x + k % 2, row = y + k / 2;
    if (column < DST_WIDTH && row < DST_HEIGHT) dst_write(column, row, $pixel(CONTEXT, column, row));
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const uint lane = (uint)THREAD % 32, cluster = (uint)THREAD / 32;
  const uint column = CLUSTER_WIDTH == 32 ? lane : lane / 4 * 2 % CLUSTER_WIDTH + lane % 2;
  const uint row = CLUSTER_WIDTH == 32 ? 0 : lane / (2 * CLUSTER_WIDTH) * 2 + lane / 2 % 2;
  const int x = GROUP_X * 32 + cluster % $CLUSTER_HEIGHT * CLUSTER_WIDTH + column;
  const int y = GROUP_Y * (TURNS * THREADS / 32) + cluster / $CLUSTER_HEIGHT * $CLUSTER_HEIGHT + row;
  NO_UNROLL for (int turn = 0; turn < TURNS; ++turn) $write_square(CONTEXT, x * SIDE, (y + turn * (THREADS / 32)) * SIDE);
}
