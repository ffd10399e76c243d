// A separable kernel in two passes through shared memory. The first leaves floats where the tile was.
// It wins on GPUs above 7 taps down, where a thread of stencil_tile.cl would filter too many lines that others also do.
#define $LINES (HEIGHT + TAPS_Y - 1)
#define $RUNS ($LINES * (WIDTH / RUN))
#define $TURNS DIVIDE_UP($RUNS, THREADS)
#define $COLUMNS (WIDTH / DST_SPAN)

// Neighbouring threads take neighbouring lines, which lie in different banks.
FUNCTION void $filter_run(CONTEXT_PARAMS, SHARED const uint* tile, uint index, uint* results) {
  LOAD_WINDOW(words, SRC, tile, index / $LINES, index % $LINES);
  float sums[RUN];
  UNROLL for (int i = 0; i < RUN; ++i) sums[i] = 0.0f;
  UNROLL for (int i = 0; i < RUN + (TAPS_X - 1) * SRC_CHANNELS; ++i) {
    const float value = WINDOW_SAMPLE(words, SRC, i);
    UNROLL for (int o = i % SRC_CHANNELS; o < RUN; o += SRC_CHANNELS) {
      if (o <= i && i - o < TAPS_X * SRC_CHANNELS) sums[o] = fma($x[(i - o) / SRC_CHANNELS], value, sums[o]);
    }
  }
  UNROLL for (int i = 0; i < RUN; ++i) results[i] = as_uint(sums[i]);
}

FUNCTION void $filter_columns(CONTEXT_PARAMS, SHARED const uint* lines, int s, int y) {
  float sums[ROWS][DST_SPAN];
  UNROLL for (int i = 0; i < ROWS * DST_SPAN; ++i) sums[i / DST_SPAN][i % DST_SPAN] = $start;
  UNROLL for (int line = 0; line < ROWS + TAPS_Y - 1; ++line) {
    uint across[DST_SPAN];
    MOVE_WORDS(load_shared, across, lines + line * LINE_PITCH, DST_SPAN, 16);
    UNROLL for (int r = 0; r < ROWS; ++r) {
      if (line < r || line - r >= TAPS_Y) continue;
      UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[r][i] = fma($y[line - r], as_float(across[i]), sums[r][i]);
    }
  }
  UNROLL for (int r = 0; r < ROWS; ++r) {
    UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[r][i] = FINISH_SUM(HALF_UP, sums[r][i]);
    if (y + r < DST_HEIGHT) dst_store(s, y + r, sums[r]);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int first = GROUP_X * WIDTH, top = GROUP_Y * HEIGHT;
  src_load_tile(shared, first - SRC_PAD, top - $anchor_y);
  BARRIER();
  uint results[$TURNS][RUN];
  UNROLL for (int turn = 0; turn < $TURNS; ++turn) {
    if (turn * THREADS + THREAD < $RUNS) $filter_run(CONTEXT, shared, turn * THREADS + THREAD, results[turn]);
  }
  BARRIER();
  UNROLL for (int turn = 0; turn < $TURNS; ++turn) {
    const uint index = turn * THREADS + THREAD;
    if (index < $RUNS) {
      MOVE_WORDS(store_shared, results[turn], shared + index % $LINES * LINE_PITCH + index / $LINES * RUN, RUN, 16);
    }
  }
  BARRIER();
  NO_UNROLL for (uint index = THREAD; index < $COLUMNS * (HEIGHT / ROWS); index += THREADS) {
    const int s = index % $COLUMNS * DST_SPAN, row = index / $COLUMNS * ROWS;
    if (first + s < DST_WIDTH * DST_CHANNELS && top + row < DST_HEIGHT) {
      $filter_columns(CONTEXT, shared + row * LINE_PITCH + s, first + s, top + row);
    }
  }
}
