// Each warp loads straight from the image and stores straight to the result; see resize_products.cl.
// Where STEPS and DEPTH are 0, they are arguments.
#define $STEPS (STEPS ? STEPS : $steps)
#define $DEPTH (DEPTH ? DEPTH : $depth)
#if STEPS
#define $LOOP UNROLL
#else
#define $LOOP
#endif

FUNCTION void $resize_tile(CONTEXT_PARAMS, int block, int tile, uint across[][4][4], bool at_edge) {
  const int g = THREAD % 32 / 4, t = THREAD % 4, left = $lefts[block] + t * 8, top = $tops[tile] + g;
  TileSums sums;
  start_tile(&sums);
  $LOOP for (int d = 0; d < $DEPTH; ++d) {
    LineSums lines;
    start_lines(&lines, ROUNDS);
    $LOOP for (int k = 0; k < $STEPS; ++k) {
      uint words[2][2];
      UNROLL for (int r = 0; r < 2; ++r) {
        const int s = left + k * 32, y = min(top + d * 16 + r * 8, SRC_HEIGHT - 1);
        if (!at_edge || s + 8 <= SRC_WIDTH * SRC_CHANNELS) {
          src_load(s, y, words[r]);
        } else {
          LOAD_ROW_END(s, y, words[r]);
        }
      }
      UNROLL for (int i = 0; i < (STEPS ? 0 : 4); ++i) load_matrix(across[0][i], $across, (block * $STEPS + k) * 4 + i);
      add_run(&lines, across[STEPS ? k : 0], words);
    }
    uint down[4];
    load_matrix(down, $down, tile * $DEPTH + d);
    add_lines(&sums, down, &lines, ROUNDS);
  }
  UNROLL for (int r = 0; r < 2; ++r) {
    uint words[2];
    pack_tile_row(words, &sums, r);
    const int s = block * 32 + t * 8, y = tile * 16 + r * 8 + g;
    if (s < DST_WIDTH * DST_CHANNELS && y < DST_HEIGHT) dst_store_words(s, y, words);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  // A group's warps stand side by side, or above each other and share their matrices.
  const int warp = (uint)THREAD / 32, block = $stacked ? GROUP_X : GROUP_X * (THREADS / 32) + warp;
  if (block * 32 >= DST_WIDTH * DST_CHANNELS) return;
  uint across[STEPS ? STEPS : 1][4][4];
  UNROLL for (int i = 0; i < STEPS * 4; ++i) load_matrix(across[i / 4][i % 4], $across, block * STEPS * 4 + i);
  const int first = ($stacked ? GROUP_Y * (THREADS / 32) + warp : GROUP_Y) * $tiles;
  const int end = min(first + $tiles, DIVIDE_UP(DST_HEIGHT, 16));
  if ($lefts[block] + $STEPS * 32 > SRC_WIDTH * SRC_CHANNELS) {
    NO_UNROLL for (int tile = first; tile < end; ++tile) $resize_tile(CONTEXT, block, tile, across, true);
  } else {
    NO_UNROLL for (int tile = first; tile < end; ++tile) $resize_tile(CONTEXT, block, tile, across, false);
  }
}
