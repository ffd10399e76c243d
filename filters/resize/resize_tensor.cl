// Resizes 8-bit images by two products with banded matrices of halves. A warp gives 32 samples in each of TILES * 16
// rows. It loads the source straight into matrix fragments, and the sums along rows never leave its registers.
// STEPS of 32 source samples and DEPTH steps of 16 source rows reach a tile; where they are 0, they are arguments.
#define $STEPS (STEPS ? STEPS : $steps)
#define $DEPTH (DEPTH ? DEPTH : $depth)
#if STEPS
#define $LOOP UNROLL
#else
#define $LOOP
#endif
// A small bias makes halves round up.
#define $BIAS 0x1p-9f

FUNCTION void $load_samples(CONTEXT_PARAMS, int s, int y, uint* words, bool at_edge) {
  const int room = SRC_WIDTH * SRC_CHANNELS - s;
  if (!at_edge || room >= 8) {
    src_load(s, y, words);
    return;
  }
  words[0] = words[1] = 0;
  NO_UNROLL for (int i = room - 1; i >= 0; --i) {
    const uint byte = to_bits(U8, channel(src_read((s + i) / SRC_CHANNELS, y), (s + i) % SRC_CHANNELS));
    words[1] = words[1] << 8 | words[0] >> 24;
    words[0] = words[0] << 8 | byte;
  }
}

// Sums along rows are 2^-10 of their values. For Pillow they start at 1, where a half has just the integers.
FUNCTION uint $between_passes(float first, float second) {
  uint pair = pack_halves(first, second);
#if ROUNDS
  asm("{ .reg .b32 one, top; mov.b32 one, 0x3c003c00; mov.b32 top, 0x3cff3cff;"
      "max.f16x2 %0, %0, one; min.f16x2 %0, %0, top; sub.f16x2 %0, %0, one; }" : "+r"(pair));
#endif
  return pair;
}

FUNCTION void $resize_tile(CONTEXT_PARAMS, int block, int tile, uint across[][4][4], bool at_edge) {
  const int g = THREAD % 32 / 4, t = THREAD % 4, left = $lefts[block] + t * 8, top = $tops[tile] + g;
  float sums[4][4];
  UNROLL for (int i = 0; i < 16; ++i) sums[i / 4][i % 4] = $BIAS;
  $LOOP for (int d = 0; d < $DEPTH; ++d) {
    float lines[2][2][4];
    UNROLL for (int i = 0; i < 16; ++i) lines[i / 8][i / 4 % 2][i % 4] = ROUNDS ? 1.0f + $BIAS / 1024 : 0.0f;
    $LOOP for (int k = 0; k < $STEPS; ++k) {
      uint words[2][2];
      UNROLL for (int r = 0; r < 2; ++r) {
        $load_samples(CONTEXT, left + k * 32, min(top + d * 16 + r * 8, SRC_HEIGHT - 1), words[r], at_edge);
      }
      UNROLL for (int i = 0; i < 4; ++i) {
        uint* band = across[STEPS ? k : 0][i];
        if (!STEPS) load_matrix(band, $across, (block * $STEPS + k) * 4 + i);
        UNROLL for (int r = 0; r < 2; ++r) {
          multiply_halves(lines[i % 2][r], band, bytes_as_halves(words[r][i / 2], 0), bytes_as_halves(words[r][i / 2], 1));
        }
      }
    }
    uint down[4];
    load_matrix(down, $down, tile * $DEPTH + d);
    UNROLL for (int j = 0; j < 4; ++j) {
      const float *upper = lines[j / 2][0] + j % 2 * 2, *lower = lines[j / 2][1] + j % 2 * 2;
      multiply_halves(sums[j], down, $between_passes(upper[0], upper[1]), $between_passes(lower[0], lower[1]));
    }
  }
  UNROLL for (int r = 0; r < 2; ++r) {
    float samples[8];
    UNROLL for (int i = 0; i < 8; ++i) samples[i] = sums[i / 2][r * 2 + i % 2];
    const int s = block * 32 + t * 8, y = tile * 16 + r * 8 + g;
    if (s < DST_WIDTH * DST_CHANNELS && y < DST_HEIGHT) dst_store(s, y, samples);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int block = GROUP_X * ACROSS + (uint)THREAD / 32 % ACROSS;
  const int first = (GROUP_Y * (THREADS / 32 / ACROSS) + (uint)THREAD / 32 / ACROSS) * TILES;
  if (block * 32 >= DST_WIDTH * DST_CHANNELS) return;
  uint across[STEPS ? STEPS : 1][4][4];
  UNROLL for (int i = 0; i < STEPS * 4; ++i) load_matrix(across[i / 4][i % 4], $across, block * STEPS * 4 + i);
  const bool at_edge = $lefts[block] + $STEPS * 32 > SRC_WIDTH * SRC_CHANNELS;
  NO_UNROLL for (int tile = first; tile < min(first + TILES, DIVIDE_UP(DST_HEIGHT, 16)); ++tile) {
    if (at_edge) {
      $resize_tile(CONTEXT, block, tile, across, true);
    } else {
      $resize_tile(CONTEXT, block, tile, across, false);
    }
  }
}
