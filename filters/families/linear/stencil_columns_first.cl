// A separable kernel on pixels that are dear to read, because stages are fused in. Each thread reads a column of them
// straight from the image, and sums it for ROWS rows. Only those sums pass through shared memory.
// It wins on GPUs for several channels and up to 41 taps, with alpha or in linear light.
#define $LINES (ROWS + TAPS_Y - 1)
#define $PITCH (THREADS * DST_CHANNELS + 4)
#define $RUN (DST_SPAN / DST_CHANNELS)
#define $RUNS ((THREADS - TAPS_X + 1) / $RUN)
#define $WINDOW ROUND_UP(($RUN + TAPS_X - 1) * DST_CHANNELS, 4)

FUNCTION void $filter_column(CONTEXT_PARAMS, int x, SHARED const uint* rows, SHARED uint* column) {
  Pixel sums[ROWS];
  UNROLL for (int r = 0; r < ROWS; ++r) sums[r] = splat(0.0f);
  UNROLL for (int line = 0; line < $LINES; ++line) {
    const Pixel value = src_read(x, (int)rows[line]);
    UNROLL for (int r = 0; r < ROWS; ++r) {
      if (line >= r && line - r < TAPS_Y) sums[r] = add_weighted(sums[r], $y[line - r], value);
    }
  }
  UNROLL for (int r = 0; r < ROWS; ++r) {
    const uint words[4] = {as_uint(sums[r].x), as_uint(sums[r].y), as_uint(sums[r].z), as_uint(sums[r].w)};
    MOVE_WORDS(store_shared, words, column + r * $PITCH, DST_CHANNELS, 16);
  }
}

FUNCTION void $filter_run(CONTEXT_PARAMS, SHARED const uint* window, int x, int y) {
  uint words[$WINDOW];
  MOVE_WORDS(load_shared, words, window, $WINDOW, 16);
  float sums[DST_SPAN];
  UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[i] = $start;
  UNROLL for (int tap = 0; tap < TAPS_X; ++tap) {
    UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[i] = fma($x[tap], as_float(words[i + tap * DST_CHANNELS]), sums[i]);
  }
  UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[i] = FINISH_SUM(HALF_UP, sums[i]);
  dst_store(x * DST_CHANNELS, y, sums);
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = GROUP_X * $RUNS * $RUN, top = GROUP_Y * ROWS;
  // A border's branches between the loads would make each wait for the one before.
  SHARED uint* rows = shared + ROWS * $PITCH;
  if (THREAD < $LINES) rows[THREAD] = src_row_index(top - $anchor_y + THREAD);
  BARRIER();
  if (left + THREAD < DST_WIDTH + TAPS_X - 1) {
    $filter_column(CONTEXT, src_column_index(left - $anchor_x + THREAD), rows, shared + THREAD * DST_CHANNELS);
  }
  BARRIER();
  // Neighbouring threads take neighbouring rows, which lie in different banks.
  NO_UNROLL for (uint index = THREAD; index < $RUNS * ROWS; index += THREADS) {
    const int row = index % ROWS, x = index / ROWS * $RUN;
    if (left + x < DST_WIDTH && top + row < DST_HEIGHT) {
      $filter_run(CONTEXT, shared + row * $PITCH + x * DST_CHANNELS, left + x, top + row);
    }
  }
}
