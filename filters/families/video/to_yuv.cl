// Colours to a frame of stacked planes. `$weights` are integers in 2^20ths: three for luma, then three for each chroma
// in the frame's order. With CORNER a block's chroma is that of its top left pixel, and otherwise of its mean.
// The variant is the default everywhere, since it moves whole words where `$pixel` moves bytes.
#define $LUMA_ROWS SRC_HEIGHT

// Of the sums of four pixels.
FUNCTION int $sample(CONTEXT_PARAMS, int plane, const int* sums) {
  int sum = (plane == 0 ? $black : 128) * 4194304 + 2097152;
  UNROLL for (int c = 0; c < 3; ++c) sum += (int)(plane == 0 ? $weights[c] : plane == 1 ? $weights[3 + c] : $weights[6 + c]) * sums[c];
  return sum >> 22;
}

// Moves a chroma sample's position in the frame to that of its block's top left pixel, and gives its plane.
FUNCTION int $block(CONTEXT_PARAMS, int* x, int* y) {
  const int second = INTERLEAVED ? *x & 1 : *x >= SRC_WIDTH / 2;
  const int row = INTERLEAVED ? 2 * (*y - $LUMA_ROWS) : 4 * (*y - $LUMA_ROWS) + 2 * second;
  *x = INTERLEAVED ? *x - second : 2 * *x - second * SRC_WIDTH;
  *y = row < $LUMA_ROWS ? row : row - $LUMA_ROWS;
  return 1 + (INTERLEAVED ? second : row >= $LUMA_ROWS);
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const int plane = y < $LUMA_ROWS ? 0 : $block(CONTEXT, &x, &y);
  Pixel sum = src_read(x, y);
  sum = CORNER || plane == 0 ? sum * 4.0f : sum + src_read(x + 1, y) + src_read(x, y + 1) + src_read(x + 1, y + 1);
  const int sums[3] = {(int)sum.x, (int)sum.y, (int)sum.z};
  return splat((float)$sample(CONTEXT, plane, sums));
}

#ifdef ACROSS
// The sums of each 2x2 block in a span of two rows.
FUNCTION void $sum_blocks(CONTEXT_PARAMS, int x, int y, int sums[PIXELS / 2][3]) {
  uint words[2][SRC_WORDS];
  UNROLL for (int j = 0; j < (CORNER ? 1 : 2); ++j) src_load(x * SRC_CHANNELS, y + j, words[j]);
  UNROLL for (int k = 0; k < PIXELS / 2 * 3; ++k) {
    int sum = 0;
    UNROLL for (int p = 0; p < 4; ++p) sum += extract_bits(U8, words[CORNER ? 0 : p / 2], (k / 3 * 2 + (CORNER ? 0 : p % 2)) * SRC_CHANNELS + k % 3);
    sums[k / 3][k % 3] = sum;
  }
}

// Each thread gives a span, by wide loads wherever its pixels lie in whole spans of the input.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int s = (GROUP_X * ACROSS + (uint)THREAD % ACROSS) * PIXELS, row = GROUP_Y * (THREADS / ACROSS) + (uint)THREAD / ACROSS;
  if (s >= DST_WIDTH || row >= DST_HEIGHT) return;
  int x = s, y = row, samples[PIXELS];
  const int plane = row < $LUMA_ROWS ? 0 : $block(CONTEXT, &x, &y);
  if (x % PIXELS != 0 || x + (plane == 0 || INTERLEAVED ? 1 : 2) * PIXELS > SRC_WIDTH) {
    NO_UNROLL for (int i = s; i < min(s + PIXELS, DST_WIDTH); ++i) dst_write(i, row, $pixel(CONTEXT, i, row));
    return;
  }
  if (plane == 0) {
    uint words[SRC_WORDS];
    src_load(x * SRC_CHANNELS, y, words);
    UNROLL for (int i = 0; i < PIXELS; ++i) {
      int sums[3];
      UNROLL for (int c = 0; c < 3; ++c) sums[c] = 4 * extract_bits(U8, words, i * SRC_CHANNELS + c);
      samples[i] = $sample(CONTEXT, 0, sums);
    }
  } else {
    int sums[PIXELS][3];
    UNROLL for (int part = 0; part < (INTERLEAVED ? 1 : 2); ++part) $sum_blocks(CONTEXT, x + part * PIXELS, y, sums + part * PIXELS / 2);
    UNROLL for (int i = 0; i < PIXELS; ++i) samples[i] = $sample(CONTEXT, INTERLEAVED ? 1 + i % 2 : plane, sums[INTERLEAVED ? i / 2 : i]);
  }
  uint packed[DST_WORDS];
  UNROLL for (int w = 0; w < DST_WORDS; ++w) packed[w] = pack_bytes(samples[4 * w], samples[4 * w + 1], samples[4 * w + 2], samples[4 * w + 3]);
  dst_store_words(s, row, packed);
}
#endif
