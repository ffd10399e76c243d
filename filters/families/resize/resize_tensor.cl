// Each warp loads straight from the image and stores straight to the result; see resize_products.cl.
// STEPS and DEPTH are 0 where they are arguments.
// It wins on tensor cores for aligned 8-bit rows and narrow windows, where few samples are read twice.
FUNCTION void $load_run(CONTEXT_PARAMS, int s, int top, uint words[2][2], bool at_edge) {
  UNROLL for (int r = 0; r < 2; ++r) {
    const int y = min(top + r * 8 + THREAD % 32 / 4, SRC_HEIGHT - 1);
    if (!at_edge || s + 8 <= SRC_WIDTH * SRC_CHANNELS) {
      src_load(s, y, words[r]);
    } else {
      LOAD_ROW_END(s, y, words[r]);
    }
  }
}

FUNCTION void $store_tile(CONTEXT_PARAMS, int block, int tile, const TileSums* sums) {
  UNROLL for (int r = 0; r < 2; ++r) {
    uint words[2];
    pack_tile_row(words, sums, r);
    const int s = block * 32 + THREAD % 4 * 8, y = tile * 16 + r * 8 + THREAD % 32 / 4;
    if (s < DST_WIDTH * DST_CHANNELS && y < DST_HEIGHT) dst_store_words(s, y, words);
  }
}

FUNCTION void $resize_in_loops(CONTEXT_PARAMS, int block, int tile, bool at_edge) {
  const int left = $lefts[block] + THREAD % 4 * 8, top = $tops[tile];
  TileSums sums;
  start_tile(&sums);
  for (int d = 0; d < $depth; ++d) {
    LineSums lines;
    start_lines(&lines, ROUNDS);
    uint across[4][4], down[4], words[2][2];
    for (int k = 0; k < $steps; ++k) {
      $load_run(CONTEXT, left + k * 32, top + d * 16, words, at_edge);
      UNROLL for (int i = 0; i < 4; ++i) load_matrix(across[i], $across, (block * $steps + k) * 4 + i);
      add_run(&lines, across, words);
    }
    load_matrix(down, $down, tile * $depth + d);
    add_lines(&sums, down, &lines, ROUNDS);
  }
  $store_tile(CONTEXT, block, tile, &sums);
}

#if STEPS
// The time goes in waiting for loads, so each register is loaded for the next tile as soon as it has been used.
FUNCTION void $resize_in_registers(CONTEXT_PARAMS, int block, int first, int end, bool at_edge) {
  const int left = $lefts[block] + THREAD % 4 * 8;
  uint across[STEPS][4][4], down[DEPTH][4], words[DEPTH][STEPS][2][2];
  int top = $tops[first], next_top = $tops[min(first + 1, end - 1)];
  UNROLL for (int i = 0; i < STEPS * 4; ++i) load_matrix(across[i / 4][i % 4], $across, block * STEPS * 4 + i);
  UNROLL for (int d = 0; d < DEPTH; ++d) {
    UNROLL for (int k = 0; k < STEPS; ++k) $load_run(CONTEXT, left + k * 32, top + d * 16, words[d][k], at_edge);
    load_matrix(down[d], $down, first * DEPTH + d);
  }
  NO_UNROLL for (int tile = first; tile < end; ++tile) {
    top = next_top;
    next_top = $tops[(uint)min(tile + 2, end - 1)];
    TileSums sums;
    start_tile(&sums);
    UNROLL for (int d = 0; d < DEPTH; ++d) {
      LineSums lines;
      start_lines(&lines, ROUNDS);
      UNROLL for (int k = 0; k < STEPS; ++k) add_run(&lines, across[k], words[d][k]);
      add_lines(&sums, down[d], &lines, ROUNDS);
      if (tile + 1 == end) continue;
      UNROLL for (int k = 0; k < STEPS; ++k) $load_run(CONTEXT, left + k * 32, top + d * 16, words[d][k], at_edge);
      load_matrix(down[d], $down, (tile + 1) * DEPTH + d);
    }
    $store_tile(CONTEXT, block, tile, &sums);
  }
}
#endif

FUNCTION void $resize_tiles(CONTEXT_PARAMS, int block, int first, int end, bool at_edge) {
#if STEPS
  $resize_in_registers(CONTEXT, block, first, end, at_edge);
#else
  for (int tile = first; tile < end; ++tile) $resize_in_loops(CONTEXT, block, tile, at_edge);
#endif
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  // A group's warps stand side by side, or above each other and share their matrices.
  const int warp = (uint)THREAD / 32, block = $stacked ? GROUP_X : GROUP_X * (THREADS / 32) + warp;
  const int first = ($stacked ? GROUP_Y * (THREADS / 32) + warp : GROUP_Y) * $tiles;
  const int end = min(first + $tiles, DIVIDE_UP(DST_HEIGHT, 16));
  if (block * 32 >= DST_WIDTH * DST_CHANNELS || first >= end) return;
  if ($lefts[block] + $steps * 32 > SRC_WIDTH * SRC_CHANNELS) {
    $resize_tiles(CONTEXT, block, first, end, true);
  } else {
    $resize_tiles(CONTEXT, block, first, end, false);
  }
}
