// OpenCV's 8-bit Gaussian is exact in integers, so each pass is a product with a banded matrix of bytes.
// A warp walks down a strip of BLOCKS * 32 samples, 16 rows a step. The sums along rows stay in registers, as their low
// and high bytes, for the DEPTH steps whose rows they reach.
// It is the default for such Gaussians on tensor cores (sm_80 and later), which leave little but the traffic to memory.
// With TOGETHER the warps store their rows as one block, which suits rows that start at any byte.
#define $LINES (HEIGHT + TAPS_Y - 1)
#define $STRIP_WORDS (BLOCKS * 8)

// Filters 16 lines along their rows. Word j of a block holds four lines of the samples that matrix row j stands for.
FUNCTION void $filter_lines(CONTEXT_PARAMS, SHARED const uint* strip, int top, uint across[2][STEPS][4],
                            uint low[BLOCKS][4], uint high[BLOCKS][4]) {
  uint words[2][STEPS + BLOCKS - 1][2];
  UNROLL for (int r = 0; r < 2; ++r) {
    // Lines past the tile have no weight.
    const int line = min(top + r * 8 + THREAD % 32 / 4, $LINES - 1);
    UNROLL for (int k = 0; k < STEPS + BLOCKS - 1; ++k) {
      if (top + r * 8 < $LINES) load_shared(words[r][k], strip + line * SRC_PITCH + k * 8 + THREAD % 4 * 2, 2);
    }
  }
  UNROLL for (int n = 0; n < BLOCKS; ++n) {
    UNROLL for (int m = 0; m < 2; ++m) {
      int sums[2][4] = {{0, 0, 0, 0}, {0, 0, 0, 0}};
      UNROLL for (int i = 0; i < 2 * STEPS; ++i) {
        const int r = i % 2, k = i / 2;
        if (top + r * 8 < $LINES) multiply_bytes_32(sums[r], across[m][k], words[r][n + k][0], words[r][n + k][1]);
      }
      UNROLL for (int e = 0; e < 2; ++e) {
        const uint upper = permute_bytes(sums[0][2 * e], sums[0][2 * e + 1], $split_order);
        const uint lower = permute_bytes(sums[1][2 * e], sums[1][2 * e + 1], $split_order);
        low[n][2 * m + e] = permute_bytes(upper, lower, 0x5410);
        high[n][2 * m + e] = permute_bytes(upper, lower, 0x7632);
      }
    }
  }
}

// Filters one block down its columns, and leaves its 16 rows in `staged`.
FUNCTION void $filter_columns(CONTEXT_PARAMS, uint down[][4], uint low[][BLOCKS][4], uint high[][BLOCKS][4], int n,
                              SHARED uint* staged) {
  uint pairs[2][4];
  UNROLL for (int j = 0; j < 4; ++j) {
    int lows[4] = {$half, $half, $half, $half}, highs[4] = {0, 0, 0, 0};
    UNROLL for (int d = 0; d < DEPTH; d += 2) {
      if (d + 1 < DEPTH) {
        multiply_bytes_32(lows, down[d / 2], low[d][n][j], low[d + 1][n][j]);
        multiply_bytes_32(highs, down[d / 2], high[d][n][j], high[d + 1][n][j]);
      } else {
        multiply_bytes_16(lows, down[d / 2], low[d][n][j]);
        multiply_bytes_16(highs, down[d / 2], high[d][n][j]);
      }
    }
    UNROLL for (int r = 0; r < 2; ++r) {
      pairs[r][j] = permute_bytes(highs[2 * r] * 256 + lows[2 * r], highs[2 * r + 1] * 256 + lows[2 * r + 1], $result_order);
    }
  }
  UNROLL for (int r = 0; r < 2; ++r) {
    const uint words[2] = {permute_bytes(pairs[r][0], pairs[r][1], 0x5410), permute_bytes(pairs[r][2], pairs[r][3], 0x5410)};
    store_shared(words, staged + (r * 8 + THREAD % 32 / 4) * STAGED_PITCH + n * 8 + THREAD % 4 * 2, 2);
  }
}

// Rows leave through shared memory, so that a warp's stores fill whole cache lines.
FUNCTION void $store_rows(CONTEXT_PARAMS, SHARED const uint* staged, int first, int top) {
  WARP_BARRIER();
  UNROLL for (int turn = 0; turn < 16 * $STRIP_WORDS / DST_WORDS / 32; ++turn) {
    const uint index = turn * 32 + THREAD % 32;
    const int row = index / ($STRIP_WORDS / DST_WORDS), span = index % ($STRIP_WORDS / DST_WORDS);
    uint words[DST_WORDS];
    MOVE_WORDS(load_shared, words, staged + row * STAGED_PITCH + span * DST_WORDS, DST_WORDS, 16);
    const int s = first + span * DST_SPAN;
    if (s < DST_WIDTH * DST_CHANNELS && top + row < DST_HEIGHT) dst_store_words(s, top + row, words);
  }
  WARP_BARRIER();
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int first = GROUP_X * THREADS * BLOCKS, top = GROUP_Y * HEIGHT, warp = (uint)THREAD / 32;
  uint across[2][STEPS][4], down[(DEPTH + 1) / 2][4];
  UNROLL for (int i = 0; i < 2 * STEPS; ++i) load_matrix(across[i / STEPS][i % STEPS], $bands, i);
  UNROLL for (int i = 0; i < (DEPTH + 1) / 2; ++i) load_matrix(down[i], $bands, 2 * STEPS + i);
  src_load_tile(shared, first - PAD, top - TAPS_Y / 2);
  BARRIER();
  if (!TOGETHER && first + warp * BLOCKS * 32 >= DST_WIDTH * DST_CHANNELS) return;

  SHARED const uint* strip = shared + (PAD - LEAD) / 4 + warp * $STRIP_WORDS;
  uint low[HEIGHT / 16 + DEPTH - 1][BLOCKS][4], high[HEIGHT / 16 + DEPTH - 1][BLOCKS][4];
  UNROLL for (int step = 0; step < HEIGHT / 16 + DEPTH - 1; ++step) {
    $filter_lines(CONTEXT, strip, step * 16, across, low[step], high[step]);
    const int done = step - (DEPTH - 1);
    if (done < 0) continue;
    SHARED uint* staged = shared + $LINES * SRC_PITCH + (TOGETHER ? done % 2 : warp) * 16 * STAGED_PITCH;
    UNROLL for (int n = 0; n < BLOCKS; ++n) {
      $filter_columns(CONTEXT, down, low + done, high + done, n, staged + (TOGETHER ? warp * $STRIP_WORDS : 0));
    }
#if TOGETHER
    BARRIER();
    dst_store_block(staged, STAGED_PITCH, first, top + done * 16, THREADS * BLOCKS, 16);
#else
    $store_rows(CONTEXT, staged, first + warp * BLOCKS * 32, top + done * 16);
#endif
  }
}
