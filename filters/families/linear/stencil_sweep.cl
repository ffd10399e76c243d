// Any number of taps along one axis, DOWN or across, on a GPU. A thread keeps the sums of ROWS rows of DST_SPAN samples
// while the taps go by: CHUNK for each tile in shared memory, and eight for each window in registers.
// It takes over where a window is too long for one tile, unless the tensor cores can take the pass.
#define $LINES (DOWN ? ROWS + 7 : ROWS)
#define $WORDS ((DOWN ? DST_SPAN : DST_SPAN + 8 * SRC_CHANNELS) / SAMPLES_PER_WORD(SRC_DEPTH))

FUNCTION void $add_eight(CONTEXT_PARAMS, SHARED const uint* window, int first_tap, int taps, float sums[ROWS][DST_SPAN]) {
  float values[$LINES][$WORDS * SAMPLES_PER_WORD(SRC_DEPTH)];
  UNROLL for (int line = 0; line < $LINES; ++line) {
    uint words[$WORDS];
    MOVE_WORDS(load_shared, words, window + line * SRC_PITCH, $WORDS, ALIGNMENT);
    UNROLL for (int i = 0; i < $WORDS * SAMPLES_PER_WORD(SRC_DEPTH); ++i) {
      values[line][i] = DOWN ? $x[0] * unpack(SRC_DEPTH, words, i) : unpack(SRC_DEPTH, words, i);
    }
  }
  UNROLL for (int tap = 0; tap < 8; ++tap) {
    // A weight of 0 would not do, since it lets a NaN in.
    if ((uint)(first_tap + tap) >= (uint)taps) continue;
    const float weight = DOWN ? $y[first_tap + tap] : $x[first_tap + tap];
    UNROLL for (int r = 0; r < ROWS; ++r) {
      UNROLL for (int i = 0; i < DST_SPAN; ++i) {
        sums[r][i] = fma(weight, values[DOWN ? r + tap : r][DOWN ? i : i + tap * SRC_CHANNELS], sums[r][i]);
      }
    }
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  // Neighbouring threads lie along the other axis, and so in different banks.
  const int s = (DOWN ? (uint)THREAD % RUNS : (uint)THREAD / (THREADS / RUNS)) * DST_SPAN;
  const int row = (DOWN ? (uint)THREAD / RUNS : (uint)THREAD % (THREADS / RUNS)) * ROWS;
  const int first = GROUP_X * RUNS * DST_SPAN, top = GROUP_Y * (THREADS / RUNS * ROWS), taps = DOWN ? $taps_y : $taps_x;
  float sums[ROWS][DST_SPAN];
  UNROLL for (int i = 0; i < ROWS * DST_SPAN; ++i) sums[i / DST_SPAN][i % DST_SPAN] = DOWN ? $start : 0.0f;
  // A tile starts on a multiple of 16 pixels, which may lie before the first tap.
  NO_UNROLL for (int done = -(-$anchor_x & 15); done < taps; done += CHUNK) {
    BARRIER();
    src_load_tile(shared, DOWN ? first : first + (done - $anchor_x) * SRC_CHANNELS, top - $anchor_y + (DOWN ? done : 0));
    BARRIER();
    NO_UNROLL for (int k = 0; k < min(CHUNK, taps - done); k += 8) {
      const int column = (DOWN ? s : s + k * SRC_CHANNELS) / SAMPLES_PER_WORD(SRC_DEPTH);
      $add_eight(CONTEXT, shared + (DOWN ? row + k : row) * SRC_PITCH + column, done + k, taps, sums);
    }
  }
  if (first + s >= DST_WIDTH * DST_CHANNELS) return;
  UNROLL for (int r = 0; r < ROWS; ++r) {
    UNROLL for (int i = 0; i < DST_SPAN; ++i) {
      sums[r][i] = FINISH_SUM(HALF_UP, DOWN ? sums[r][i] : fma($y[0], sums[r][i], $start));
    }
    if (top + row + r < DST_HEIGHT) dst_store(first + s, top + row + r, sums[r]);
  }
}
