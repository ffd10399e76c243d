// For CPU devices. Down the columns, the block's windows share a middle as in box_sums.cl. Along a row, sums over
// 1, 2, 4 and more pixels double in place, and the binary digits of the width pick those that make up a window.
// It is a CPU's default for any window: the work along a row grows only with the logarithm of the width.
#define $LINE ((STRIP_WIDTH + WINDOW_WIDTH) * SRC_CHANNELS + LANES)
#define $EACH(count) NO_UNROLL for (int s = 0; s < (count) * SRC_CHANNELS; s += LANES)

// Turns `line` into the means of `count` windows in `means`.
FUNCTION void $average_along(CONTEXT_PARAMS, float* line, float* means, int count) {
  $EACH(count) put_lanes(means + s, 0.0f);
  NO_UNROLL for (int stretch = 1; stretch <= WINDOW_WIDTH; stretch *= 2) {
    const float* part = line + (WINDOW_WIDTH & (stretch - 1)) * SRC_CHANNELS;
    $EACH(WINDOW_WIDTH & stretch ? count : 0) put_lanes(means + s, get_lanes(means + s) + get_lanes(part + s));
    $EACH(2 * stretch <= WINDOW_WIDTH ? count + WINDOW_WIDTH - 2 * stretch : 0) {
      put_lanes(line + s, get_lanes(line + s) + get_lanes(line + s + stretch * SRC_CHANNELS));
    }
  }
  $EACH(count) put_lanes(means + s, get_lanes(means + s) * $scale);
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * STRIP_WIDTH, top = GROUP_Y * STRIP_ROWS;
  const int count = min(STRIP_WIDTH, DST_WIDTH - x), columns = count + WINDOW_WIDTH - 1;
  float heads[STRIP_ROWS][$LINE], running[$LINE], line[$LINE], means[$LINE];
  $EACH(columns) put_lanes(running + s, 0.0f), put_lanes(heads[STRIP_ROWS - 1] + s, 0.0f);

  // Up through the first window, and then down from its end.
  NO_UNROLL for (int y = 1 - WINDOW_HEIGHT; y < min(STRIP_ROWS, DST_HEIGHT - top); ++y) {
    src_load_row(line, x - ANCHOR_X, columns, top - ANCHOR_Y + (y <= 0 ? -y : y + WINDOW_HEIGHT - 1));
    $EACH(columns) put_lanes(running + s, get_lanes(running + s) + get_lanes(line + s));
    if (y <= 0 && (-y < STRIP_ROWS || y % PARTIAL_TERMS == 0)) {
      const float* below = heads[min(1 - y, STRIP_ROWS - 1)];
      float* head = heads[min(-y, STRIP_ROWS - 1)];
      $EACH(columns) put_lanes(head + s, get_lanes(below + s) + get_lanes(running + s)), put_lanes(running + s, 0.0f);
    }
    if (y < 0) continue;
    $EACH(columns) put_lanes(line + s, get_lanes(heads[y] + s) + get_lanes(running + s));
    $average_along(CONTEXT, line, means, count);
    dst_store_row(means, x, count, top + y);
  }
}
