// Resizes 8-bit images by two products with banded matrices of halves. A warp gives a block of 32 samples in tiles of
// 16 rows, from `steps` runs of 32 source samples in `depth` runs of 16 source rows. The sums along rows never leave its
// registers. With STEPS, an upper bound on `steps`, neither do its matrices for them.
// A group walks down its tiles, and copies the source of the next ones to shared memory meanwhile. It holds COPIES of
// them; with 0, they would be too large and the warps load from the image.
#define $WARPS (THREADS / 32)
#define $STAGED_PITCH (ROUND_UP($WARPS * 8 - 8, 16) + 8)
// A small bias makes halves round up.
#define $BIAS 0x1p-9f

// Eight samples from `s`, of which the row may hold fewer.
FUNCTION void $load_eight(CONTEXT_PARAMS, int s, int y, uint* words) {
  words[0] = words[1] = 0;
  NO_UNROLL for (int i = min(SRC_WIDTH * SRC_CHANNELS - s, 8) - 1; i >= 0; --i) {
    const uint byte = to_bits(U8, channel(src_read((s + i) / SRC_CHANNELS, y), (s + i) % SRC_CHANNELS));
    words[1] = words[1] << 8 | words[0] >> 24;
    words[0] = words[0] << 8 | byte;
  }
}

#if COPIES
FUNCTION void $copy_source(CONTEXT_PARAMS, SHARED uint* tile, int left, int right, int index) {
  const int top = $tops[index], rows = $bottoms[index] - top;
  if (THREAD < $depth * 4) asm volatile("prefetch.global.L1 [%0];" : : "l"($down + index * $depth * 128 + THREAD * 32));
  const int whole = (uint)(SRC_WIDTH * SRC_CHANNELS) / SRC_SPAN * SRC_SPAN;
  const int span = (uint)THREAD % $spans, row_step = THREADS / $spans, s = left + span * SRC_SPAN;
  if (s < min(right, whole) && THREAD < row_step * $spans) {
    _Pragma("unroll 4") for (int row = (uint)THREAD / $spans; row < rows; row += row_step) {
      src_copy(s, top + row, tile + row * $pitch + span * SRC_WORDS);
    }
  }
  if (right > whole) {
    NO_UNROLL for (int i = THREAD; i < rows * 2; i += THREADS) {
      uint words[2];
      $load_eight(CONTEXT, whole + i % 2 * 8, top + i / 2, words);
      SHARED uint* to = tile + i / 2 * $pitch + (whole - left) / 4 + i % 2 * 2;
      if (whole + i % 2 * 8 < right) to[0] = words[0];
      if (whole + i % 2 * 8 + 4 < right) to[1] = words[1];
    }
  }
}
#endif

// Sums along rows are 2^-10 of their values. For Pillow they start at 1, where a half has just the integers.
FUNCTION uint $between_passes(float first, float second) {
  uint pair = pack_halves(first, second);
#if ROUNDS
  asm("{ .reg .b32 one, top; mov.b32 one, 0x3c003c00; mov.b32 top, 0x3cff3cff;"
      "max.f16x2 %0, %0, one; min.f16x2 %0, %0, top; sub.f16x2 %0, %0, one; }" : "+r"(pair));
#endif
  return pair;
}

// `s` and `y` count from the copy's corner, if there is one. Rows after `last` have no weight.
FUNCTION void $resize_lines(CONTEXT_PARAMS, SHARED const uint* copy, int s, int y, int last, int block,
                            uint across[][4][4], float lines[2][2][4]) {
  UNROLL for (int i = 0; i < 16; ++i) lines[i / 8][i / 4 % 2][i % 4] = ROUNDS ? 1.0f + $BIAS / 1024 : 0.0f;
#if STEPS
  UNROLL
#endif
  for (int k = 0; k < (STEPS ? STEPS : $steps); ++k) {
    if (STEPS > 2 && k > STEPS / 2 && k >= $steps) break;
    uint words[2][2];
    UNROLL for (int r = 0; r < 2; ++r) {
      const int row = min(y + r * 8, last);
#if COPIES
      load_shared(words[r], copy + row * $pitch + s / 4 + k * 8, 2);
#else
      if (s + k * 32 + 8 <= SRC_WIDTH * SRC_CHANNELS) src_load(s + k * 32, row, words[r]);
      else $load_eight(CONTEXT, s + k * 32, row, words[r]);
#endif
    }
    UNROLL for (int i = 0; i < 4; ++i) {
      uint* band = across[STEPS ? k : 0][i];
      if (!STEPS) load_matrix(band, $across, (block * $steps + k) * 4 + i);
      UNROLL for (int r = 0; r < 2; ++r) {
        multiply_halves(lines[i % 2][r], band, bytes_as_halves(words[r][i / 2], 0), bytes_as_halves(words[r][i / 2], 1));
      }
    }
  }
}

FUNCTION void $resize_tile(CONTEXT_PARAMS, SHARED const uint* copy, int s, int block, int tile, uint across[][4][4],
                           SHARED uint* staged) {
  const int g = THREAD % 32 / 4, top = COPIES ? 0 : $tops[tile], last = $bottoms[tile] - 1 - $tops[tile] + top;
  float sums[4][4];
  UNROLL for (int i = 0; i < 16; ++i) sums[i / 4][i % 4] = $BIAS;
  NO_UNROLL for (int d = 0; d < $depth; ++d) {
    uint down[4];
    load_matrix(down, $down, tile * $depth + d);
    float lines[2][2][4];
    $resize_lines(CONTEXT, copy, s, top + d * 16 + g, last, block, across, lines);
    UNROLL for (int j = 0; j < 4; ++j) {
      const float *upper = lines[j / 2][0] + j % 2 * 2, *lower = lines[j / 2][1] + j % 2 * 2;
      multiply_halves(sums[j], down, $between_passes(upper[0], upper[1]), $between_passes(lower[0], lower[1]));
    }
  }
  UNROLL for (int r = 0; r < 2; ++r) {
    float samples[8];
    uint words[2];
    UNROLL for (int i = 0; i < 8; ++i) samples[i] = sums[i / 2][r * 2 + i % 2];
    PACK(U8, words, samples, 2);
    store_shared(words, staged + (r * 8 + g) * $STAGED_PITCH + (uint)THREAD / 32 * 8 + THREAD % 4 * 2, 2);
  }
}

// Rows leave through shared memory, so that stores fill whole cache lines.
FUNCTION void $store_tile(CONTEXT_PARAMS, SHARED const uint* staged, int tile) {
  const int spans = THREADS / DST_SPAN, span = (uint)THREAD % spans, s = GROUP_X * THREADS + span * DST_SPAN;
  UNROLL for (int turn = 0; turn < DIVIDE_UP(16, DST_SPAN); ++turn) {
    const int row = turn * DST_SPAN + (uint)THREAD / spans;
    if (row >= 16 || s >= DST_WIDTH * DST_CHANNELS || tile * 16 + row >= DST_HEIGHT) continue;
    uint words[DST_WORDS];
    MOVE_WORDS(load_shared, words, staged + row * $STAGED_PITCH + span * DST_WORDS, DST_WORDS, 16);
    dst_store_words(s, tile * 16 + row, words);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int blocks = DIVIDE_UP(DST_WIDTH * DST_CHANNELS, 32), block = min(GROUP_X * $WARPS + THREAD / 32, blocks - 1);
  const int first = GROUP_Y * $tiles, count = min($tiles, DIVIDE_UP(DST_HEIGHT, 16) - first);
  const int left = COPIES ? (uint)$lefts[GROUP_X * $WARPS] / CORNER * CORNER : 0;
  const int s = $lefts[block] - left + THREAD % 4 * 8;
  uint across[STEPS ? STEPS : 1][4][4];
  UNROLL for (int i = 0; i < STEPS * 4; ++i) {
    if (i / 4 <= STEPS / 2 || i / 4 < $steps) load_matrix(across[i / 4][i % 4], $across, block * $steps * 4 + i);
  }
  SHARED uint* copies = shared + 2 * 16 * $STAGED_PITCH;
#if COPIES
  const int right = $rights[min(GROUP_X * $WARPS + $WARPS, blocks) - 1];
#endif

  // A turn starts to copy a later tile, stores the one before, and resizes its own.
  NO_UNROLL for (int turn = COPIES ? 1 - COPIES : 0; turn <= count; ++turn) {
#if COPIES
    if (turn >= 0) FINISH_COPY_BATCHES(COPIES - 2);
#endif
    if (turn >= 0) BARRIER();
#if COPIES
    const uint later = turn + COPIES - 1;
    if (later < count) $copy_source(CONTEXT, copies + later % COPIES * $copy_words, left, right, first + later);
    END_COPY_BATCH();
#endif
    if (turn > 0) $store_tile(CONTEXT, shared + (turn - 1) % 2 * 16 * $STAGED_PITCH, first + turn - 1);
    if (turn < 0 || turn == count) continue;
    $resize_tile(CONTEXT, copies + (uint)turn % max(COPIES, 1) * $copy_words, s, block, first + turn, across,
                 shared + turn % 2 * 16 * $STAGED_PITCH);
  }
}
