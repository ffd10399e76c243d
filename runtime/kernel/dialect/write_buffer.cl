// Writes the result with plain stores.
FUNCTION GLOBAL uchar* $row(CONTEXT_PARAMS, int y) { return $MEMORY + $PLACE.offset + (long)y * $PLACE.pitch; }

#define $PIXEL_BYTES ($CHANNELS * SAMPLE_BYTES($DEPTH))

FUNCTION void $write(CONTEXT_PARAMS, int x, int y, Pixel value) {
  GLOBAL uchar* row = $row(CONTEXT, y);
#if !$PLANAR && $PIXEL_BYTES % 4 == 0 && $ALIGNMENT >= 4
  float samples[$CHANNELS];
  uint words[$PIXEL_BYTES / 4];
  put_pixel($CHANNELS, samples, 0, value);
  PACK($DEPTH, words, samples, $PIXEL_BYTES / 4);
  MOVE_WORDS(store_global, words, (GLOBAL uint*)(row + x * $PIXEL_BYTES), $PIXEL_BYTES / 4, $ALIGNMENT);
#else
  row += x * ($PLANAR ? SAMPLE_BYTES($DEPTH) : $PIXEL_BYTES);
  UNROLL for (int c = 0; c < $CHANNELS; ++c) {
    store_global_bits($DEPTH, row + ($PLANAR ? c * $PLACE.plane_pitch : 0), $PLANAR ? 0 : c, to_bits($DEPTH, channel(value, c)));
  }
#endif
}

#if $SPAN
#define $PLANES ($PLANAR ? $CHANNELS : 1)
#define $RUN ($WORDS / $PLANES)

// Stores one plane's words, of which `room` samples lie inside the row.
FUNCTION void $store_run(GLOBAL uchar* first, uint* words, int room) {
  if (room < $SPAN / $PLANES) {
    NO_UNROLL for (int i = 0; i < room; ++i) {
      store_global_bits($DEPTH, first, i, words[0]);
      DROP_BYTES(words, $RUN, SAMPLE_BYTES($DEPTH));
    }
    return;
  }
#if $ALIGNMENT >= 4 || SAMPLE_BYTES($DEPTH) == 4
  MOVE_WORDS(store_global, words, (GLOBAL uint*)first, $RUN, $ALIGNMENT);
#else
  // The whole words in between, then the four bytes that are left at the two ends.
  const int head = (int)(-(size_t)first & 3);
  UNROLL for (int w = 0; w + 1 < $RUN; ++w)((GLOBAL uint*)(first + head))[w] = shift_pair(words[w], words[w + 1], head * 8);
  UNROLL for (int b = 0; b < 4; ++b) first[b < head ? b : $RUN * 4 - 4 + b] = (b < head ? words[0] : words[$RUN - 1]) >> b * 8;
#endif
}

FUNCTION void $store(CONTEXT_PARAMS, int s, int y, const uint* words) {
  const int i = (uint)s / $PLANES;
  UNROLL for (int plane = 0; plane < $PLANES; ++plane) {
    uint run[$RUN];
#if $PLANAR
    UNROLL for (int k = 0; k < $SPAN / $PLANES; ++k) insert_bits($DEPTH, run, k, extract_bits($DEPTH, words, k * $PLANES + plane));
#else
    UNROLL for (int w = 0; w < $RUN; ++w) run[w] = words[w];
#endif
    $store_run($row(CONTEXT, y) + plane * $PLACE.plane_pitch + i * SAMPLE_BYTES($DEPTH), run, $WIDTH * ($CHANNELS / $PLANES) - i);
  }
}
#endif
