// Copies into shared memory the part of the input that a block of the result is likely to read, judging by the block's
// corners. A wrong guess costs only time, since each position is checked against the window.
#define $PIXEL_BYTES (SRC_CHANNELS * SAMPLE_BYTES(SRC_DEPTH))

typedef struct {
  int left, top, right, bottom;
  uint pitch, origin;  // In bytes; `origin` is where a whole coordinate's bits must start from to address the tile.
} $Window;

// The bits of this float and a whole coordinate together count up by 1, which spares a slow conversion.
#define $WHOLE_BITS(v) as_uint((v) + 8388608.0f)

FUNCTION int $limited(float v, int limit) { return (int)fmin(fmax(v, 0.0f), (float)limit); }

FUNCTION $Window $open(CONTEXT_PARAMS, SHARED uint* tile, int x, int y) {
  Position low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
  UNROLL for (int i = 0; i < 4; ++i) {
    const Position p = $position(CONTEXT, x + i % 2 * (BLOCK_WIDTH - 1), y + i / 2 * (BLOCK_HEIGHT - 1));
    low.x = fmin(low.x, p.x), low.y = fmin(low.y, p.y), high.x = fmax(high.x, p.x), high.y = fmax(high.y, p.y);
  }
  const float before = TAPS_BEFORE(TAPS) + SLACK, after = TAPS / 2 + 1 + SLACK;
  const int first = (uint)($limited(low.x - before, SRC_WIDTH) * SRC_CHANNELS) / SRC_SPAN;
  const int end = min(DIVIDE_UP((uint)($limited(high.x + after, SRC_WIDTH) * SRC_CHANNELS), SRC_SPAN),
                      (uint)(SRC_WIDTH * SRC_CHANNELS) / SRC_SPAN);
  const int top = $limited(low.y - before, SRC_HEIGHT);
  const int spans = clamp(end - first, 0, THREADS + 1);
  // An odd number of 16-byte steps spreads a column over the banks.
  const int pitch = (spans * SRC_WORDS + 3) & ~3 | 4;
  int rows = clamp($limited(high.y + after, SRC_HEIGHT) - top, 0, TILE_WORDS + 1);
  if (spans == 0 || spans > THREADS || rows * pitch > TILE_WORDS) rows = 0;

  // Each thread keeps to one column of spans, so that its addresses only step.
  const float per_span = fast_reciprocal((float)max(spans, 1));
  const int step = (int)((THREADS + 0.5f) * per_span), first_row = (int)(((float)THREAD + 0.5f) * per_span);
  const int span = THREAD - first_row * spans;
  for (int row = first_row < step ? first_row : rows; row < rows; row += step) {
    src_copy((first + span) * SRC_SPAN, top + row, tile + row * pitch + span * SRC_WORDS);
  }
  finish_copies();
  BARRIER();

  $Window window;
  window.left = DIVIDE_UP((uint)first * SRC_SPAN, SRC_CHANNELS);
  window.right = (uint)(first + spans) * SRC_SPAN / SRC_CHANNELS;
  window.top = top;
  window.bottom = top + rows;
  window.pitch = pitch * 4;
  const uint zero = $WHOLE_BITS(0.0f) + TAPS_BEFORE(TAPS);
  window.origin = -((zero + top) * window.pitch + zero * $PIXEL_BYTES + first * SRC_WORDS * 4);
  return window;
}

// With BIAS, a byte is placed in the mantissa of that number, and the bias is taken off once, after interpolating.
FUNCTION Pixel $tap(const uint* words, int i) {
  if (!BIAS) return unpack_pixel(SRC_DEPTH, SRC_CHANNELS, words, i);
  Pixel p = splat(0.0f);
  const int first = i * SRC_CHANNELS;
  EACH_CHANNEL(p, SRC_CHANNELS,
               as_float(permute_bytes(words[(first + c) / 4], as_uint((float)BIAS), 0x7404 + (first + c) % 4 * 16)));
  return p;
}

// Row `j` of the taps around a cell.
FUNCTION void $read_taps(CONTEXT_PARAMS, SHARED const uint* tile, $Window window, Position cell, int j, Pixel* taps) {
  const uint byte = window.origin + $WHOLE_BITS(cell.y) * window.pitch + $WHOLE_BITS(cell.x) * $PIXEL_BYTES;
  SHARED const uchar* row = (SHARED const uchar*)tile + j * window.pitch;
#if TAPS == 1 && $PIXEL_BYTES < 3
  taps[0] = splat(0.0f);
  EACH_CHANNEL(taps[0], SRC_CHANNELS, from_bits(SRC_DEPTH, load_shared_bits(SRC_DEPTH, row + byte, c)));
#elif $PIXEL_BYTES % 4 == 0
  UNROLL for (int i = 0; i < TAPS; ++i) {
    uint words[$PIXEL_BYTES / 4];
    MOVE_WORDS(load_shared, words, (SHARED const uint*)(row + byte + i * $PIXEL_BYTES), $PIXEL_BYTES / 4, 16);
    taps[i] = $tap(words, 0);
  }
#else
  // The run may start inside a word, and so reach one further.
#define $RUN_WORDS DIVIDE_UP(TAPS * $PIXEL_BYTES, 4)
  uint words[$RUN_WORDS + 1];
  MOVE_WORDS(load_shared, words, (SHARED const uint*)(row + (byte & ~3)), $RUN_WORDS + 1, 4);
  UNROLL for (int w = 0; w < $RUN_WORDS; ++w) words[w] = shift_pair(words[w], words[w + 1], byte % 4 * 8);
  UNROLL for (int i = 0; i < TAPS; ++i) taps[i] = $tap(words, i);
#endif
}
