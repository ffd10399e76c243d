// Resizes 8-bit images by two products with banded matrices of halves. A warp gives a block of 32 samples in tiles of
// 16 rows, from `steps` runs of 32 source samples in `depth` runs of 16 source rows. The sums along rows never leave its
// registers. With `rounds`, they are rounded and clamped as Pillow's are.
typedef struct {
  float of[2][2][4];  // By matrix, then the upper or lower 8 rows.
} LineSums;
typedef struct {
  float of[4][4];
} TileSums;

// A small bias makes halves round up.
#define PRODUCT_BIAS 0x1p-9f

// Sums along rows are 2^-10 of their values. To be rounded they start at 1, where a half has just the integers.
FUNCTION void start_lines(LineSums* lines, bool rounds) {
  UNROLL for (int i = 0; i < 16; ++i) lines->of[i / 8][i / 4 % 2][i % 4] = rounds ? 1.0f + PRODUCT_BIAS / 1024 : 0.0f;
}

FUNCTION void start_tile(TileSums* sums) {
  UNROLL for (int i = 0; i < 16; ++i) sums->of[i / 4][i % 4] = PRODUCT_BIAS;
}

// `upper` and `lower` are a lane's four samples in each of its two rows.
FUNCTION void add_word(LineSums* lines, uint across[2][4], uint upper, uint lower) {
  UNROLL for (int i = 0; i < 4; ++i) {
    const uint word = i % 2 == 0 ? upper : lower;
    multiply_halves(lines->of[i / 2][i % 2], across[i / 2], bytes_as_halves(word, 0), bytes_as_halves(word, 1));
  }
}

// The same for a run of 32 samples.
FUNCTION void add_run(LineSums* lines, uint across[4][4], uint words[2][2]) {
  UNROLL for (int w = 0; w < 2; ++w) add_word(lines, across + 2 * w, words[0][w], words[1][w]);
}

FUNCTION uint between_passes(const float* two, bool rounds) {
  uint pair = pack_halves(two[0], two[1]);
  if (rounds) {
    asm("{ .reg .b32 one, top; mov.b32 one, 0x3c003c00; mov.b32 top, 0x3cff3cff;"
        "max.f16x2 %0, %0, one; min.f16x2 %0, %0, top; sub.f16x2 %0, %0, one; }" : "+r"(pair));
  }
  return pair;
}

FUNCTION void add_lines(TileSums* sums, const uint* down, const LineSums* lines, bool rounds) {
  UNROLL for (int j = 0; j < 4; ++j) {
    multiply_halves(sums->of[j], down, between_passes(lines->of[j / 2][0] + j % 2 * 2, rounds),
                    between_passes(lines->of[j / 2][1] + j % 2 * 2, rounds));
  }
}

// A lane's 8 samples in its upper or lower row.
FUNCTION void pack_tile_row(uint* words, const TileSums* sums, int lower) {
  float samples[8];
  UNROLL for (int i = 0; i < 8; ++i) samples[i] = sums->of[i / 2][lower * 2 + i % 2];
  PACK(U8, words, samples, 2);
}

// Moves the samples in `count` words along, and puts sample `s` of a row before them.
#define PREPEND_SAMPLE(words, count, s, y)                                                                     \
  do {                                                                                                         \
    UNROLL for (int w_ = (count)-1; w_ > 0; --w_) words[w_] = shift_pair(words[w_ - 1], words[w_], 24);        \
    words[0] = words[0] << 8 | to_bits(U8, channel(src_read((s) / SRC_CHANNELS, y), (s) % SRC_CHANNELS)); \
  } while (0)

// Eight samples from `s`, of which the row may hold fewer.
#define LOAD_ROW_END(s, y, words) \
  words[0] = words[1] = 0;        \
  NO_UNROLL for (int at = min(SRC_WIDTH * SRC_CHANNELS, (s) + 8) - 1; at >= (s); --at) PREPEND_SAMPLE(words, 2, at, y)
