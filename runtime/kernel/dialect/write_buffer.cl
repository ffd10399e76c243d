// Writes the result with plain stores.
FUNCTION GLOBAL uchar* $row(CONTEXT_PARAMS, int y) { return $MEMORY + $PLACE.offset + (long)y * $PLACE.pitch; }

#define $PIXEL_BYTES ($CHANNELS * SAMPLE_BYTES($DEPTH))

FUNCTION void $write(CONTEXT_PARAMS, int x, int y, Pixel value) {
  GLOBAL uchar* row = $row(CONTEXT, y);
#if !ON_CPU && !$PLANAR && $PIXEL_BYTES % 4 == 0 && $ALIGNMENT >= 4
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

#define $ON_WORDS ($ALIGNMENT >= 4 || SAMPLE_BYTES($DEPTH) == 4)
// A warp's runs of one word are close enough for stores of bytes.
#define $JOINS (CUDA && !$ON_WORDS && $RUN > 1)

#if $JOINS
// Stores of less than a word are dear. So where a warp's runs lie end to end, each thread stores the word that it shares
// with the one before, and only the two outer ends leave in pieces.
FUNCTION void $store_joined(GLOBAL uchar* first, const uint* words) {
  const uint present = __activemask(), lane = THREAD % 32;
  const bool follows = __shfl_up_sync(present, (size_t)first, 1) + 4 * $RUN == (size_t)first && present << 1 >> lane & 1;
  const bool is_followed = __ballot_sync(present, follows) >> 1 >> lane & 1;
  const int skew = (int)(size_t)first & (4 - SAMPLE_BYTES($DEPTH));
  const uint before = __shfl_up_sync(present, words[$RUN - 1], 1), tail = __funnelshift_l(words[$RUN - 1], 0, skew * 8);
  GLOBAL uint* aligned = (GLOBAL uint*)(first - skew);
  if (follows || skew == 0) aligned[0] = __funnelshift_l(before, words[0], skew * 8);
  UNROLL for (int w = 1; w < $RUN; ++w) aligned[w] = __funnelshift_l(words[w - 1], words[w], skew * 8);
  if (!follows && skew % 2 == 1) first[0] = words[0];
  if (!follows && (skew == 1 || skew == 2)) ((GLOBAL ushort*)aligned)[1] = words[0] << skew * 8 >> 16;
  if (!is_followed && skew >= 2) *(GLOBAL ushort*)(aligned + $RUN) = tail;
  if (!is_followed && skew % 2 == 1) first[4 * $RUN - 1] = words[$RUN - 1] >> 24;
}
#endif

// Stores one plane's words, of which `room` samples lie inside the row.
FUNCTION void $store_run(GLOBAL uchar* first, uint* words, int room) {
  if (room < $SPAN / $PLANES) {
    NO_UNROLL for (int i = 0; i < room; ++i) {
      store_global_bits($DEPTH, first, i, words[0]);
      DROP_BYTES(words, $RUN, SAMPLE_BYTES($DEPTH));
    }
    return;
  }
#if $JOINS
  $store_joined(first, words);
#elif $ON_WORDS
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
