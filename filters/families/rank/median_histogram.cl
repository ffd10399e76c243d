// Huang's median for bytes. Each thread walks $rows down one column of samples with a histogram of its window, from
// which one row leaves and which one row enters at each step. Those rows come in two tiles, a block at a time.
// Its work grows with the window's side, and not its area, so it wins on large 8-bit windows.
#define $SIZE WINDOW_WIDTH
#define $COUNT_DEPTH ($SIZE * $SIZE < 256 ? U8 : U16)
#define $COUNTS_PER_BANK SAMPLES_PER_WORD($COUNT_DEPTH)
// A thread's counts all lie in one bank.
#define $COUNT(value) load_shared_bits($COUNT_DEPTH, counts, (value) * 32 * $COUNTS_PER_BANK)
#define $CHANGE(value, change) \
  store_shared_bits($COUNT_DEPTH, counts, (value) * 32 * $COUNTS_PER_BANK, $COUNT(value) + (change))
#define $BATCH 8

// Adds a row of the window to the histogram, or takes it away. Gives the change in the samples below `median`.
FUNCTION int $count_row(SHARED uchar* counts, SHARED const uint* tile_row, int change, int median) {
  SHARED const uchar* taps = (SHARED const uchar*)tile_row + SKEW + THREAD;
  int below = 0;
  NO_UNROLL for (int first = 0; first < $SIZE; first += $BATCH) {
    int values[$BATCH];
    UNROLL for (int i = 0; i < $BATCH; ++i) values[i] = first + i < $SIZE ? taps[(first + i) * SRC_CHANNELS] : 0;
    UNROLL for (int i = 0; i < $BATCH; ++i) {
      if (first + i >= $SIZE) break;
      $CHANGE(values[i], change);
      below += values[i] < median;
    }
  }
  return below * change;
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  SHARED uint* leaving = shared + TILE_WORDS;
  SHARED uint* staged = leaving + TILE_WORDS;
  SHARED uint* histograms = staged + BLOCK_ROWS * STAGED_PITCH;
  SHARED uchar* counts = (SHARED uchar*)(histograms + THREAD % 32) + THREAD / 32 * SAMPLE_BYTES($COUNT_DEPTH);
  NO_UNROLL for (int i = THREAD; i < 256 * 32; i += THREADS) histograms[i] = 0;

  const int top = GROUP_Y * $rows, end = min($rows, DST_HEIGHT - top);
  // Beyond the row a tile holds nothing that could be counted.
  const bool inside = GROUP_X * BLOCK_SAMPLES + THREAD < DST_WIDTH * DST_CHANNELS;
  int median = 128, below = 0;
  NO_UNROLL for (int block = -ROUND_UP($SIZE - 1, BLOCK_ROWS); block < end; block += BLOCK_ROWS) {
    NO_UNROLL for (int tile = 0; tile < (block < 0 ? 1 : 2); ++tile) {
      LOAD_WINDOWS(shared + tile * TILE_WORDS, top + block + (tile == 0 ? $SIZE - 1 : -1));
    }
    BARRIER();
    NO_UNROLL for (int row = max(1 - $SIZE - block, 0); inside && row < BLOCK_ROWS; ++row) {
      if (block + row > 0) below += $count_row(counts, leaving + row * SRC_PITCH, -1, median);
      below += $count_row(counts, shared + row * SRC_PITCH, 1, median);
      if (block < 0) continue;
      while (below > $SIZE * $SIZE / 2) below -= $COUNT(--median);
      for (int count = $COUNT(median); below + count <= $SIZE * $SIZE / 2; count = $COUNT(++median)) below += count;
      ((SHARED uchar*)(staged + row * STAGED_PITCH))[THREAD] = median;
    }
    BARRIER();
    if (block >= 0) STORE_BLOCK(staged, top + block);
  }
}
