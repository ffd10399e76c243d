// Resizes 8-bit images by two products with banded matrices of halves. A warp gives a block of 32 samples in tiles of
// 16 rows, from `steps` runs of 32 source samples in `depth` runs of 16 source rows. The sums along rows never leave its
// registers. With STEPS, an upper bound on `steps`, neither do its matrices for them.
// A group copies its part of the source to shared memory, unless that would be too large and COPIES is 0.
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
FUNCTION void $copy_source(CONTEXT_PARAMS, SHARED uint* tile, int left, int right, int top, int rows) {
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
  finish_copies();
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

// Rows leave through shared memory, so that stores fill whole cache lines.
FUNCTION void $store_rows(CONTEXT_PARAMS, SHARED const uint* staged, int top, int rows) {
  const int spans = $WARPS * 32 / DST_SPAN, span = (uint)THREAD % spans, s = GROUP_X * $WARPS * 32 + span * DST_SPAN;
  if (s >= DST_WIDTH * DST_CHANNELS) return;
  for (int row = (uint)THREAD / spans; row < rows; row += THREADS / spans) {
    uint words[DST_WORDS];
    MOVE_WORDS(load_shared, words, staged + row * $STAGED_PITCH + span * DST_WORDS, DST_WORDS, 16);
    dst_store_words(s, top + row, words);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int warp = (uint)THREAD / 32, g = THREAD % 32 / 4, t = THREAD % 4;
  const int blocks = DIVIDE_UP(DST_WIDTH * DST_CHANNELS, 32), block = min(GROUP_X * $WARPS + warp, blocks - 1);
  const int first = GROUP_Y * $tiles, end = min(first + $tiles, DIVIDE_UP(DST_HEIGHT, 16));
  const int s = $lefts[block] + t * 8, bottom = $bottoms[end - 1];
  uint across[STEPS ? STEPS : 1][4][4];
  UNROLL for (int i = 0; i < STEPS * 4; ++i) {
    if (i / 4 <= STEPS / 2 || i / 4 < $steps) load_matrix(across[i / 4][i % 4], $across, block * $steps * 4 + i);
  }
  SHARED uint* copy = shared + $tiles * 16 * $STAGED_PITCH;
#if COPIES
  const int left = (uint)$lefts[GROUP_X * $WARPS] / CORNER * CORNER, top = $tops[first];
  $copy_source(CONTEXT, copy, left, $rights[min(GROUP_X * $WARPS + $WARPS, blocks) - 1], top, bottom - top);
  BARRIER();
#else
  const int left = 0, top = 0;
#endif

  for (int tile = first; tile < end; ++tile) {
    float sums[4][4];
    UNROLL for (int i = 0; i < 16; ++i) sums[i / 4][i % 4] = $BIAS;
    const int y = $tops[tile] - top + g;
    NO_UNROLL for (int d = 0; d < $depth; ++d) {
      uint down[4];
      load_matrix(down, $down, tile * $depth + d);
      float lines[2][2][4];
      $resize_lines(CONTEXT, copy, s - left, y + d * 16, bottom - 1 - top, block, across, lines);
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
      store_shared(words, shared + ((tile - first) * 16 + r * 8 + g) * $STAGED_PITCH + warp * 8 + t * 2, 2);
    }
  }
  BARRIER();
  $store_rows(CONTEXT, shared, first * 16, min(end * 16, DST_HEIGHT) - first * 16);
}
