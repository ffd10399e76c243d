// Sums down the tile's columns, then along its rows. Neighbouring windows share their middle, to which each adds a
// head and a tail that grow by one term from window to window. Nothing is ever subtracted, so a NaN or a huge value
// leaves no trace outside its own windows. Long windows take their middle from the totals of whole runs.
// It is a GPU's default for any window. One that is too large for a tile takes two launches, for rows and for columns.
#define $RUN 16
#define $COLUMNS (BLOCK_SAMPLES + (WINDOW_WIDTH - 1) * SRC_CHANNELS)

// Sums of integers stay integers. Both kinds travel as bits.
FUNCTION uint $add(int depth, uint a, uint b) { return IS_FLOAT(depth) ? as_uint(as_float(a) + as_float(b)) : a + b; }

FUNCTION uint $term(int depth, SHARED const uint* samples, int i) {
  const uint bits = load_shared_bits(depth, (SHARED const uchar*)samples, i);
  return depth == S16 ? (uint)(int)(short)bits : IS_FLOAT(depth) ? as_uint(from_bits(depth, bits)) : bits;
}

// Both passes work on lines: a column of samples, or one channel of a row.
#define $DEPTH(down) ((down) ? SRC_DEPTH : F32)
#define $LINES(down) ((down) ? $COLUMNS : BLOCK_ROWS * SRC_CHANNELS)
#define $START(down, line) ((down) ? SKEW + (line) : (line) / SRC_CHANNELS * SUMS_PITCH + (line) % SRC_CHANNELS)
#define $STEP(down) ((down) ? SRC_PITCH * SAMPLES_PER_WORD(SRC_DEPTH) : SRC_CHANNELS)
#define $SIZE(down) ((down) ? WINDOW_HEIGHT : WINDOW_WIDTH)
#define $WINDOWS(down) ((down) ? BLOCK_ROWS : BLOCK_SAMPLES / SRC_CHANNELS)
#define $TERM(down, line, i) $term($DEPTH(down), from, $START(down, line) + (i) * $STEP(down))

FUNCTION void $total_runs(bool down, SHARED const uint* from, SHARED uint* totals) {
  const int runs = ($WINDOWS(down) + $SIZE(down) - 1) / $RUN;
  NO_UNROLL for (uint item = THREAD; item < $LINES(down) * runs; item += THREADS) {
    const int line = item % $LINES(down), first = item / $LINES(down) * $RUN;
    uint total = 0;
    UNROLL for (int i = 0; i < $RUN; ++i) total = $add($DEPTH(down), total, $TERM(down, line, first + i));
    totals[item] = total;
  }
}

// Gives `count` sums from window `first` of a line. Groups of `share` windows have one middle.
FUNCTION void $sum_windows(bool down, SHARED const uint* from, SHARED const uint* totals, int line, int first,
                           int count, uint* sums) {
  const int depth = $DEPTH(down), size = $SIZE(down);
  const int share = size >= $RUN ? $RUN : size >= 8 ? 8 : size >= 4 ? 4 : size >= 2 ? 2 : 1;
  const int totalled = size > LONGEST_WITHOUT_TOTALS ? size / $RUN : 1;
  UNROLL for (int group = 0; group < count; group += share) {
    const int start = first + group;
    uint sum = 0, tail = 0;
    for (int run = 1; run < totalled; ++run) sum = $add(depth, sum, totals[(first / $RUN + run) * $LINES(down) + line]);
    UNROLL for (int i = totalled * share; i < size; ++i) sum = $add(depth, sum, $TERM(down, line, start + i));
    UNROLL for (int i = share - 1; i >= 0; --i) sums[group + i] = sum = $add(depth, sum, $TERM(down, line, start + i));
    UNROLL for (int i = 1; i < share; ++i) {
      tail = $add(depth, tail, $TERM(down, line, start + size + i - 1));
      sums[group + i] = $add(depth, sums[group + i], tail);
    }
  }
}

// The last pass stages the block. One before it leaves floats.
FUNCTION void $pass(CONTEXT_PARAMS, bool down, SHARED const uint* from, SHARED const uint* totals, SHARED uint* to) {
  const int count = $WINDOWS(down) < $RUN ? $WINDOWS(down) : $RUN;
  NO_UNROLL for (uint item = THREAD; item < $LINES(down) * $WINDOWS(down) / count; item += THREADS) {
    const int line = item % $LINES(down), first = item / $LINES(down) * count;
    uint sums[$RUN];
    $sum_windows(down, from, totals, line, first, count, sums);
    UNROLL for (int i = 0; i < count; ++i) {
      const int row = down ? first + i : line / SRC_CHANNELS;
      const int sample = down ? line : (first + i) * SRC_CHANNELS + line % SRC_CHANNELS;
      const float sum = IS_FLOAT($DEPTH(down)) ? as_float(sums[i]) : (float)(int)sums[i];
      if (down && WINDOW_WIDTH > 1) {
        to[row * SUMS_PITCH + sample] = as_uint(sum);
      } else {
        const uint bits = to_bits(DST_DEPTH, sum * $scale);
        store_shared_bits(DST_DEPTH, (SHARED uchar*)(to + row * STAGED_PITCH), sample, bits);
      }
    }
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  SHARED uint* sums = shared + SUMS_AT;
  SHARED uint* totals = shared + TOTALS_AT;
  LOAD_WINDOWS(shared, GROUP_Y * BLOCK_ROWS);
  BARRIER();
#if WINDOW_HEIGHT > LONGEST_WITHOUT_TOTALS
  $total_runs(true, shared, totals);
  BARRIER();
#endif
  $pass(CONTEXT, true, shared, totals, sums);
  BARRIER();
#if WINDOW_WIDTH > LONGEST_WITHOUT_TOTALS
  $total_runs(false, sums, totals);
  BARRIER();
#endif
#if WINDOW_WIDTH > 1
  $pass(CONTEXT, false, sums, totals, shared);
  BARRIER();
#endif
  STORE_BLOCK(WINDOW_WIDTH > 1 ? shared : sums, GROUP_Y * BLOCK_ROWS);
}
