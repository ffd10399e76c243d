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
#endif

#if $ROWS
// `count` pixels from column `x`, inside the result, from interleaved floats.
#define dst_store_row(row, x, count, y) $store_row(CONTEXT, row, x, count, y)

FUNCTION void $store_row(CONTEXT_PARAMS, const float* row, int x, int count, int y) {
  int done = 0;
#if $$FLAT
  GLOBAL uchar* to = $$row(CONTEXT, y) + x * $$CHANNELS * SAMPLE_BYTES($$DEPTH);
  for (; done + LANES <= count * $$CHANNELS; done += LANES) store_lanes($$DEPTH, to, done, get_lanes(row + done));
  done /= $$CHANNELS;
#endif
  for (; done < count; ++done) dst_write(x + done, y, get_pixel($$CHANNELS, row, done));
}

// The same for an 8-bit result, from bytes.
#define dst_store_bytes(row, x, count, y) $store_bytes(CONTEXT, row, x, count, y)

FUNCTION void $store_bytes(CONTEXT_PARAMS, const uchar* row, int x, int count, int y) {
#if $$FLAT
  GLOBAL uchar* to = $$row(CONTEXT, y) + x * $$CHANNELS;
  for (int i = 0; i < count * $$CHANNELS; ++i) to[i] = row[i];
#else
  for (int i = 0; i < count; ++i) {
    Pixel p = splat(0.0f);
    EACH_CHANNEL(p, $$CHANNELS, (float)row[i * $$CHANNELS + c]);
    dst_write(x + i, y, p);
  }
#endif
}
#endif
