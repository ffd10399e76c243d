// Adds to a histogram that was cleared. A row of groups counts a tile, in COPIES copies in shared memory if it fits.
#define $COPIES (ON_CPU ? 1 : COPIES)

struct $State {
  SHARED uint* copy;
  Real axes[AXES][4];  // Low, high, factor and offset.
};

FUNCTION int $bins(int c) { return c == 0 ? BINS_0 : c == 1 ? BINS_1 : c == 2 ? BINS_2 : BINS_3; }

// Negative outside the axis.
FUNCTION int $bin(const struct $State* state, const uint* words, int i, int c) {
  if (BY_LEVEL) return $whole_sample(words, i);
  const Real* axis = state->axes[c % AXES];
  const Real v = IS_FLOAT(SRC_DEPTH) ? (Real)unpack(SRC_DEPTH, words, i) : (Real)$whole_sample(words, i);
  return v >= axis[0] && v < axis[1] ? clamp((int)(v * axis[2] + axis[3]), 0, $bins(c) - 1) : -1;
}

FUNCTION void $add(CONTEXT_PARAMS, uint bin, uint count) {
  atomic_add((GLOBAL uint*)dst_row(GROUP_Y * DOWN + (int)(bin / ACROSS)) + bin % ACROSS, count);
}

FUNCTION void $count(CONTEXT_PARAMS, struct $State* state, int bin) {
  if (COPIES > 0 && ON_CPU) ++state->copy[bin];
  if (COPIES > 0 && !ON_CPU) atomic_add(state->copy + bin * $COPIES, 1u);
  if (COPIES == 0) $add(CONTEXT, bin, 1u);
}

FUNCTION void $take(CONTEXT_PARAMS, struct $State* state, int x, int y, const uint* words, const uint* mask, int count) {
  UNROLL for (int i = 0; i < count; ++i) {
    if (!IS_TAKEN(mask, i)) continue;
    int joint = 0;
    UNROLL for (int c = 0; c < COUNTED; ++c) {
      const int bin = $bin(state, words, i * SRC_CHANNELS + c, c);
      if (AXES == 1 && bin >= 0) $count(CONTEXT, state, c * ACROSS + bin);
      if (AXES > 1) joint = joint < 0 || bin < 0 ? -1 : joint * $bins(c) + bin;
    }
    if (AXES > 1 && joint >= 0) $count(CONTEXT, state, joint);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  struct $State state;
#if !BY_LEVEL
  UNROLL for (int i = 0; i < AXES * 4; ++i) state.axes[i / 4][i % 4] = (Real)$axes[3 * i + 2] + $axes[3 * i + 1] + $axes[3 * i];
#endif
#if COPIES > 0
  state.copy = shared + (uint)THREAD % $COPIES;
  for (int i = THREAD; i < ACROSS * DOWN * $COPIES; i += THREADS) shared[i] = 0;
  BARRIER();
#endif
  const int tile_top = GROUP_Y / $tiles_across * $tile_height;
  const int top = max(tile_top, $first_row), rows = max(min(tile_top + $tile_height, $end_row) - top, 0);
  const int left = GROUP_Y % $tiles_across * $tile_width, height = GROUP_Y * DOWN < DST_HEIGHT ? rows : 0;
#if ON_CPU
  // A group runs on one core, where one thread can count a band of rows in their order, and without atomics.
  const int from = (long)height * GROUP_X / $shares, to = (long)height * (GROUP_X + 1) / $shares;
  if (THREAD == 0) $walk(CONTEXT, &state, left, top - $rows_above + from, $tile_width, to - from, 0, 1);
#else
  $walk(CONTEXT, &state, left, top - $rows_above, $tile_width, height, GROUP_X * THREADS + THREAD, $shares * THREADS);
#endif
#if COPIES > 0
  BARRIER();
  for (int bin = THREAD; bin < ACROSS * DOWN; bin += THREADS) {
    uint count = 0;
    UNROLL for (int k = 0; k < $COPIES; ++k) count += shared[bin * $COPIES + (uint)(k + THREAD) % $COPIES];
    if (count > 0) $add(CONTEXT, bin, count);
  }
#endif
}
