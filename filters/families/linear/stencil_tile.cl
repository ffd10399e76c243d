// Each thread gives a span in each of ROWS rows. It converts a window once, and adds it to every row that it reaches.
// It wins on GPUs for separable kernels of few taps and for 2D kernels, as long as a line of the window fits in
// registers.
#define $WINDOW_SAMPLES (DST_SPAN + (TAPS_X - 1) * SRC_CHANNELS)

FUNCTION void $add_taps(CONTEXT_PARAMS, float* sums, const float* window, int first_weight) {
  UNROLL for (int k = 0; k < TAPS_X; ++k) {
    const float weight = $x[first_weight + k];
    UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[i] = fma(weight, window[i + k * SRC_CHANNELS], sums[i]);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int first = GROUP_X * ACROSS * DST_SPAN, top = GROUP_Y * (THREADS / ACROSS) * ROWS;
  src_load_tile(shared, first - SRC_PAD, top - $anchor_y);
  BARRIER();
  const int run = (uint)THREAD % ACROSS, row = (uint)THREAD / ACROSS * ROWS, s = first + run * DST_SPAN;
  if (s >= DST_WIDTH * DST_CHANNELS || top + row >= DST_HEIGHT) return;

  float sums[ROWS][DST_SPAN];
  UNROLL for (int i = 0; i < ROWS * DST_SPAN; ++i) sums[i / DST_SPAN][i % DST_SPAN] = $start;
#if UNROLLED
  UNROLL
#else
  NO_UNROLL
#endif
  for (int line = 0; line < ROWS + TAPS_Y - 1; ++line) {
    LOAD_WINDOW(words, SRC, shared, run, row + line);
    float window[$WINDOW_SAMPLES];
    UNROLL for (int i = 0; i < $WINDOW_SAMPLES; ++i) window[i] = WINDOW_SAMPLE(words, SRC, i);
#if SEPARABLE
    float across[DST_SPAN];
    UNROLL for (int i = 0; i < DST_SPAN; ++i) across[i] = 0.0f;
    $add_taps(CONTEXT, across, window, 0);
#endif
    UNROLL for (int r = 0; r < ROWS; ++r) {
      const int tap = line - r;
      if (tap < 0 || tap >= TAPS_Y) continue;
#if SEPARABLE
      UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[r][i] = fma($y[tap], across[i], sums[r][i]);
#else
      $add_taps(CONTEXT, sums[r], window, tap * TAPS_X);
#endif
      if (tap == TAPS_Y - 1 && top + row + r < DST_HEIGHT) {
        UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[r][i] = FINISH_SUM(HALF_UP, sums[r][i]);
        dst_store(s, top + row + r, sums[r]);
      }
    }
  }
}
