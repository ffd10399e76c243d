// A group's warps share one tile, so that even a small result keeps the device busy; see resize_products.cl. Each takes
// 32 source rows straight from the image, which repays loading the matrices for every step.
// With ROWS_ONLY there is no pass down the columns: the warps take the same rows, and the steps in turn.
// It wins on tensor cores for steep shrinks, whose matrices outgrow the registers.
#define $WARPS (THREADS / 32)
#define $ROWS (ROWS_ONLY ? 32 : 16)

FUNCTION void $load_step(CONTEXT_PARAMS, int s, const int* rows, uint words[4][SRC_WORDS]) {
  const int samples = SRC_WIDTH * SRC_CHANNELS;
  if (s + 2 * SRC_SPAN <= samples) {
    UNROLL for (int r = 0; r < 4; ++r) src_load_inner(s, rows[r], words[r]);
  } else if (s + SRC_SPAN <= samples) {
    UNROLL for (int r = 0; r < 4; ++r) src_load(s, rows[r], words[r]);
  } else {
    UNROLL for (int i = 0; i < 4 * SRC_WORDS; ++i) words[i / SRC_WORDS][i % SRC_WORDS] = 0;
    NO_UNROLL for (int at = samples - 1; at >= s; --at) {
      UNROLL for (int r = 0; r < 4; ++r) PREPEND_SAMPLE(words[r], SRC_WORDS, at, rows[r]);
    }
  }
}

// Rows after the last have no weight.
FUNCTION void $sum_lines(CONTEXT_PARAMS, int top, int last, int first_step, int stride, LineSums* lines) {
  const int left = $lefts[GROUP_X] + THREAD % 4 * SRC_SPAN;
  int rows[4];
  UNROLL for (int r = 0; r < 4; ++r) rows[r] = min(top + r * 8 + THREAD % 32 / 4, last);
  UNROLL for (int n = 0; n < 2; ++n) start_lines(lines + n, ROUNDS && !ROWS_ONLY);
  NO_UNROLL for (int step = first_step; step < $steps; step += stride) {
    uint words[4][SRC_WORDS], across[SRC_WORDS][2][4];
    UNROLL for (int i = 0; i < 2 * SRC_WORDS; ++i) load_matrix(across[i / 2][i % 2], $across, (GROUP_X * $steps + step) * 2 * SRC_WORDS + i);
    $load_step(CONTEXT, left + step * 4 * SRC_SPAN, rows, words);
    UNROLL for (int n = 0; n < 2; ++n) {
      UNROLL for (int w = 0; w < SRC_WORDS; ++w) add_word(lines + n, across[w], words[2 * n][w], words[2 * n + 1][w]);
    }
  }
}

// Leaves the warp's part of each result in `part`.
FUNCTION void $sum_part(CONTEXT_PARAMS, int tile, SHARED uint* part) {
  const int warp = (uint)THREAD / 32, g = THREAD % 32 / 4, t = THREAD % 4;
  LineSums lines[2];
#if ROWS_ONLY
  $sum_lines(CONTEXT, tile * $ROWS, SRC_HEIGHT - 1, warp, $WARPS, lines);
  UNROLL for (int i = 0; i < 32; ++i) {
    const int matrix = i / 8 % 2, lower = i / 4 % 2, e = i % 4;
    part[(i / 16 * 16 + lower * 8 + 2 * t + e % 2) * PART_PITCH + g / 2 * 8 + g % 2 + (2 * matrix + e / 2) * 2] =
        as_uint(lines[i / 16].of[matrix][lower][e] * 1024.0f);
  }
#else
  TileSums sums = {};
  if (warp * 2 < $depth) {
    $sum_lines(CONTEXT, $tops[tile] + warp * 32, $bottoms[tile] - 1, 0, 1, lines);
    UNROLL for (int n = 0; n < 2; ++n) {
      uint down[4];
      load_matrix(down, $down, tile * $depth + min(warp * 2 + n, $depth - 1));
      if (warp * 2 + n < $depth) add_lines(&sums, down, lines + n, ROUNDS);
    }
  }
  UNROLL for (int i = 0; i < 4; ++i) {
    uint four[4];
    UNROLL for (int k = 0; k < 4; ++k) four[k] = as_uint(sums.of[i % 2 * 2 + k / 2][i / 2 * 2 + k % 2]);
    store_shared(four, part + (i / 2 * 8 + g) * PART_PITCH + t * 8 + i % 2 * 4, 4);
  }
#endif
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int spans = BLOCK / DST_SPAN, top = GROUP_Y * $ROWS;
  $sum_part(CONTEXT, GROUP_Y, shared + (uint)THREAD / 32 * $ROWS * PART_PITCH);
  BARRIER();
  NO_UNROLL for (uint i = THREAD; i < spans * $ROWS; i += THREADS) {
    const int row = i / spans, s = i % spans * DST_SPAN;
    float samples[DST_SPAN];
    UNROLL for (int k = 0; k < DST_SPAN; ++k) samples[k] = PRODUCT_BIAS;
    UNROLL for (int warp = 0; warp < $WARPS; ++warp) {
      uint part[DST_SPAN];
      MOVE_WORDS(load_shared, part, shared + (warp * $ROWS + row) * PART_PITCH + s, DST_SPAN, 16);
      UNROLL for (int k = 0; k < DST_SPAN; ++k) samples[k] += as_float(part[k]);
    }
    if (GROUP_X * BLOCK + s < DST_WIDTH * DST_CHANNELS && top + row < DST_HEIGHT) dst_store(GROUP_X * BLOCK + s, top + row, samples);
  }
}
