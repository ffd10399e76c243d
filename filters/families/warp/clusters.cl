// Each thread gives a square of SIDE pixels a side. The 32 threads that run in step lie in a cluster, CLUSTER_WIDTH
// across, so that their taps share cache lines at any angle. Each four make a square, which a texture unit takes at once.
//
// A quad is 2x2 pixels from even coordinates. Where its footprints are alike, `$quad` lays out their taps once and
// gives all four, as `$pixel` would.
// Clusters serve every antialiased warp. Quads win for bilinear taps, if the result is large enough to fill the device.
#define $CLUSTER_HEIGHT (32 / CLUSTER_WIDTH)

FUNCTION int $square_x(CONTEXT_PARAMS, uint thread) {
  const uint column = CLUSTER_WIDTH == 32 ? thread % 32 : thread / 4 * 2 % CLUSTER_WIDTH + thread % 2;
  return (GROUP_X * 32 + thread / 32 % $CLUSTER_HEIGHT * CLUSTER_WIDTH + column) * SIDE;
}

FUNCTION int $square_y(CONTEXT_PARAMS, uint thread) {
  const uint row = CLUSTER_WIDTH == 32 ? 0 : thread % 32 / (2 * CLUSTER_WIDTH) * 2 + thread / 2 % 2;
  return (GROUP_Y * (THREADS / 32) + thread / 32 / $CLUSTER_HEIGHT * $CLUSTER_HEIGHT + row) * SIDE;
}

FUNCTION void $write_pixel(CONTEXT_PARAMS, int x, int y) {
  if (x < DST_WIDTH && y < DST_HEIGHT) dst_write(x, y, $pixel(CONTEXT, x, y));
}

#if SIDE == 1
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  $write_pixel(CONTEXT, $square_x(CONTEXT, THREAD), $square_y(CONTEXT, THREAD));
}
#else
// The sum of a word's bytes, if it is below 256.
FUNCTION uint $byte_sum(uint word) { return word * 0x01010101u >> 24; }

// The quads that are left, at edges and seams, have the slowest pixels. The whole group shares those out, or a few
// threads would set the kernel's time. `shared` holds a byte for each thread that has one, and then a list of them.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = $square_x(CONTEXT, THREAD), y = $square_y(CONTEXT, THREAD);
  Pixel values[4];
  const bool done = x + 1 < DST_WIDTH && y + 1 < DST_HEIGHT && $quad(CONTEXT, x, y, values);
  if (done) {
    UNROLL for (int k = 0; k < 4; ++k) dst_write(x + k % 2, y + k / 2, values[k]);
  }
  const bool left = !done && x < DST_WIDTH && y < DST_HEIGHT;
  SHARED uchar* list = (SHARED uchar*)shared + THREADS;
  ((SHARED uchar*)shared)[THREAD] = left;
  BARRIER();

  uint marks[THREADS / 4], all = 0;
  MOVE_WORDS(load_shared, marks, shared, THREADS / 4, 16);
  UNROLL for (int w = 0; w < THREADS / 4; ++w) all += marks[w];
  if (left) {
    uint before = shared[THREAD / 4] & ((1u << THREAD % 4 * 8) - 1);
    NO_UNROLL for (int w = 0; w < THREAD / 4; ++w) before += shared[w];
    list[$byte_sum(before)] = THREAD;
  }
  BARRIER();

  NO_UNROLL for (uint k = THREAD; k < 4 * $byte_sum(all); k += THREADS) {
    $write_pixel(CONTEXT, $square_x(CONTEXT, list[k / 4]) + k % 2, $square_y(CONTEXT, list[k / 4]) + k / 2 % 2);
  }
}
#endif
