// A group walks down its tiles, and copies the next one's source to shared memory meanwhile; see resize_products.cl.
// STEPS is at least `steps` and less than twice that, or 0 where the matrices would not fit in registers.
// It wins on tensor cores where wide windows read each sample several times, and the matrices still fit in registers.
#define $WARPS (THREADS / 32)
#define $STAGED_PITCH (ROUND_UP($WARPS * 8 - 8, 16) + 8)

FUNCTION void $copy_source(CONTEXT_PARAMS, SHARED uint* copy, int left, int right, int tile) {
  const int top = $tops[tile], rows = $bottoms[tile] - top, whole = (uint)(SRC_WIDTH * SRC_CHANNELS) / SRC_SPAN * SRC_SPAN;
  const int span = (uint)THREAD % $spans, row_step = THREADS / $spans, s = left + span * SRC_SPAN;
  if (s < min(right, whole) && THREAD < row_step * $spans) {
    const int row = (uint)THREAD / $spans;
    src_copy_rows(s, top + row, top + rows, row_step, copy + row * $pitch + span * SRC_WORDS, row_step * $pitch);
  }
  NO_UNROLL for (int i = THREAD; right > whole && i < rows * 2; i += THREADS) {
    const int from = whole + i % 2 * 8;
    uint words[2];
    LOAD_ROW_END(from, top + i / 2, words);
    SHARED uint* to = copy + i / 2 * $pitch + (from - left) / 4;
    if (from < right) to[0] = words[0];
    if (from + 4 < right) to[1] = words[1];
  }
}

FUNCTION void $resize_tile(CONTEXT_PARAMS, SHARED const uint* copy, int block, int tile, uint across[][4][4],
                           SHARED uint* staged) {
  // Rows after the last have no weight.
  const int g = THREAD % 32 / 4, last = $bottoms[tile] - 1 - $tops[tile];
  TileSums sums;
  start_tile(&sums);
  NO_UNROLL for (int d = 0; d < $depth; ++d) {
    uint down[4];
    load_matrix(down, $down, tile * $depth + d);
    LineSums lines;
    start_lines(&lines, ROUNDS);
#if STEPS
    UNROLL
#endif
    for (int k = 0; k < (STEPS ? STEPS : $steps); ++k) {
      if (k > STEPS / 2 && k >= $steps) break;
      uint words[2][2];
      UNROLL for (int r = 0; r < 2; ++r) load_shared(words[r], copy + min(d * 16 + r * 8 + g, last) * $pitch + k * 8, 2);
      UNROLL for (int i = 0; i < (STEPS ? 0 : 4); ++i) load_matrix(across[0][i], $across, (block * $steps + k) * 4 + i);
      add_run(&lines, across[STEPS ? k : 0], words);
    }
    add_lines(&sums, down, &lines, ROUNDS);
  }
  UNROLL for (int r = 0; r < 2; ++r) {
    uint words[2];
    pack_tile_row(words, &sums, r);
    store_shared(words, staged + (r * 8 + g) * $STAGED_PITCH + (uint)THREAD / 32 * 8 + THREAD % 4 * 2, 2);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int blocks = DIVIDE_UP(DST_WIDTH * DST_CHANNELS, 32), block = min(GROUP_X * $WARPS + THREAD / 32, blocks - 1);
  const int first = GROUP_Y * $tiles, count = min($tiles, DIVIDE_UP(DST_HEIGHT, 16) - first);
  const int left = (uint)$lefts[GROUP_X * $WARPS] / CORNER * CORNER;
  const int right = $rights[min(GROUP_X * $WARPS + $WARPS, blocks) - 1];
  const int own_word = ($lefts[block] - left) / 4 + THREAD % 4 * 2;
  uint across[STEPS ? STEPS : 1][4][4];
  UNROLL for (int i = 0; i < STEPS * 4; ++i) {
    if (i / 4 <= STEPS / 2 || i / 4 < $steps) load_matrix(across[i / 4][i % 4], $across, block * $steps * 4 + i);
  }
  SHARED uint* copies = shared + 2 * 16 * $STAGED_PITCH;

  // A turn starts to copy the next tile, stores the one before, and resizes its own.
  NO_UNROLL for (int turn = -1; turn <= count; ++turn) {
    finish_copies();
    BARRIER();
    const int own = turn & 1, other = 1 - own;
    if (turn + 1 < count) $copy_source(CONTEXT, copies + other * $copy_words, left, right, first + turn + 1);
    if (turn > 0) dst_store_block(shared + other * 16 * $STAGED_PITCH, $STAGED_PITCH, GROUP_X * THREADS, (first + turn - 1) * 16, THREADS, 16);
    if (turn < 0 || turn == count) continue;
    $resize_tile(CONTEXT, copies + own * $copy_words + own_word, block, first + turn, across,
                 shared + own * 16 * $STAGED_PITCH);
  }
}
