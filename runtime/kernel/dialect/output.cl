// How a variant writes. Values are rounded to the result's depth on the way.
#define DST_SPAN $$SPAN
#define DST_WORDS $$WORDS

// One pixel inside the result.
#define dst_write(x, y, value) $$write(CONTEXT, x, y, value)
// The bytes of a row of a collective stage's s32 result, which it may also read.
#define dst_row(y) $$row(CONTEXT, y)

#if DST_SPAN
// The span at sample `s`, a multiple of DST_SPAN, of a row inside the result. What overhangs the row is dropped.
#define dst_store_words(s, y, words) $$store(CONTEXT, s, y, words)
#define dst_store(s, y, samples) $store_samples(CONTEXT, s, y, samples)

FUNCTION void $store_samples(CONTEXT_PARAMS, int s, int y, const float* samples) {
  uint words[DST_WORDS];
  PACK($$DEPTH, words, samples, DST_WORDS);
  dst_store_words(s, y, words);
}

// The group stores a block from shared memory, where its rows lie `pitch` words apart. That and `samples`, a multiple of
// DST_SPAN, are constants. A barrier must come first. What overhangs the result is dropped.
#define dst_store_block(block, pitch, s, y, samples, rows) \
  $store_block(CONTEXT, block, pitch, s, y, samples, rows, clamp(DST_HEIGHT - (y), 0, rows))

FUNCTION void $store_block(CONTEXT_PARAMS, SHARED const uint* block, int pitch, int first, int top, int samples, int rows,
                           int height) {
  const int width = min(samples, $$WIDTH * $$CHANNELS - first);
#if $$FLAT && $$ALIGNMENT < 16 && THREADS % 32 == 0
  // Neighbouring threads store neighbouring words of memory, so that few cache lines are written in pieces.
  const int size = SAMPLE_BYTES($$DEPTH), bytes = width * size, lane = (uint)THREAD % 32, words = samples * size / 4;
  GLOBAL uchar* own = $$row(CONTEXT, top + (uint)THREAD / 32) + first * size + 4 * lane;
  _Pragma("unroll 4") for (int turn = 0; turn < DIVIDE_UP(rows * 32, THREADS); ++turn, own += (long)THREADS / 32 * $$PLACE.pitch) {
    const int row = turn * (THREADS / 32) + (uint)THREAD / 32, head = $$ALIGNMENT >= 4 ? 0 : -(int)(size_t)own & 3;
    const int room = row < height ? bytes - 4 * lane - head : 0;
    UNROLL for (int word = 0; word < words; word += 32) {
      SHARED const uint* pair = block + (rows * 32 % THREADS == 0 ? row : min(row, rows - 1)) * pitch + (word + 32 <= words ? word + lane : min(word + lane, words - 1));
      const uint value = shift_pair(pair[0], pair[pitch > words || head > 0 && room >= 4 * word + 4], head * 8);
      if (room >= 4 * word + 4) ((GLOBAL uint*)(own + head))[word] = value;
    }
  }
  // Up to three bytes are left at each end of a row.
  NO_UNROLL for (uint i = THREAD; i < height * 8 && ($$ALIGNMENT < 4 || (bytes & 3) != 0); i += THREADS) {
    GLOBAL uchar* to = $$row(CONTEXT, top + i / 8) + first * size;
    const int head = min((int)-(size_t)to & 3, bytes), at = i % 4 + (i % 8 < 4 ? 0 : bytes - (bytes - head & 3));
    if (at < (i % 8 < 4 ? head : bytes)) to[at] = ((SHARED const uchar*)(block + i / 8 * pitch))[at];
  }
#else
  const uint spans = samples / DST_SPAN;
  NO_UNROLL for (uint i = THREAD; i < height * spans; i += THREADS) {
    const int row = i / spans, span = i % spans;
    if (span * DST_SPAN >= width) continue;
    uint words[DST_WORDS];
    MOVE_WORDS(load_shared, words, block + row * pitch + span * DST_WORDS, DST_WORDS, pitch % 4 == 0 ? 16 : pitch % 2 == 0 ? 8 : 4);
    dst_store_words(first + span * DST_SPAN, top + row, words);
  }
#endif
}
#endif

#if $ROWS
// Sample `s` of row `y` will be stored soon.
#if $$FLAT
#define dst_prefetch(s, y) PREFETCH($$row(CONTEXT, y) + (long)(s) * SAMPLE_BYTES($$DEPTH))
#else
#define dst_prefetch(s, y)
#endif

// `count` pixels from column `x`, inside the result, from interleaved floats.
#define dst_store_row(row, x, count, y) $store_row(CONTEXT, row, x, count, y)

FUNCTION void $store_row(CONTEXT_PARAMS, const float* row, int x, int count, int y) {
  int done = 0;
#if $$FLAT
  GLOBAL uchar* to = $$row(CONTEXT, y) + x * $$CHANNELS * SAMPLE_BYTES($$DEPTH);
  for (; done + LANES <= count * $$CHANNELS; done += LANES) store_lanes($$DEPTH, to, done, get_lanes(row + done));
  done /= $$CHANNELS;
#endif
  NO_UNROLL for (; done < count; ++done) dst_write(x + done, y, get_pixel($$CHANNELS, row, done));
}

// The same for an 8-bit result, from bytes.
#define dst_store_bytes(row, x, count, y) $store_bytes(CONTEXT, row, x, count, y)

FUNCTION void $store_bytes(CONTEXT_PARAMS, const uchar* row, int x, int count, int y) {
#if $$FLAT
  GLOBAL uchar* to = $$row(CONTEXT, y) + x * $$CHANNELS;
  for (int i = 0; i < count * $$CHANNELS; ++i) to[i] = row[i];
#else
  NO_UNROLL for (int i = 0; i < count; ++i) {
    Pixel p = splat(0.0f);
    EACH_CHANNEL(p, $$CHANNELS, (float)row[i * $$CHANNELS + c]);
    dst_write(x + i, y, p);
  }
#endif
}
#endif
