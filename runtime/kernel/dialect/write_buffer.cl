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

// Bytes that a run's address is sure to be a multiple of, and words that one store should take.
#define $SURE ($ALIGNMENT > SAMPLE_BYTES($DEPTH) ? $ALIGNMENT : SAMPLE_BYTES($DEPTH))
#define $UNIT VECTOR_WORDS($RUN, 16)
#define $JOINS (CUDA && $SURE < 4 * $UNIT)

#if $JOINS
// Narrow stores are dear. So where a warp's runs lie end to end, each thread stores the aligned unit that it shares with
// the one before, and only the two outer ends leave in pieces.
FUNCTION void $store_joined(GLOBAL uchar* first, const uint* words) {
  const uint present = __activemask(), lane = THREAD % 32;
  const bool follows = __shfl_up_sync(present, (size_t)first, 1) + 4 * $RUN == (size_t)first && present << 1 >> lane & 1;
  const bool is_followed = __ballot_sync(present, follows) >> 1 >> lane & 1;
  const int skew = (int)(size_t)first & (4 * $UNIT - $SURE);
  // Turned by `skew` bytes, the run's words are aligned, and its end stands in front.
  uint turned[$RUN], before[$RUN], joined[$UNIT], split = 0;
  UNROLL for (int w = 0; w < $RUN; ++w) turned[w] = __funnelshift_l(words[(w + $RUN - 1) % $RUN], words[w], skew % 4 * 8);
  UNROLL for (int step = 1; step < $UNIT; step *= 2) {
    UNROLL for (int w = 0; w < $RUN; ++w) before[w] = turned[w];
    UNROLL for (int w = 0; w < $RUN; ++w) turned[w] = skew & 4 * step ? before[(w + $RUN - step) % $RUN] : before[w];
  }
  UNROLL for (int w = 0; w < $UNIT; ++w) {
    const uint own = __funnelshift_lc(0, 0xffffffff, max(8 * skew - 32 * w, 0));
    joined[w] = (turned[w] & own) | (__shfl_up_sync(present, turned[w], 1) & ~own);
    split = skew / 4 == w ? turned[w] : split;
  }
  GLOBAL uint* aligned = (GLOBAL uint*)(first - skew);
  const bool has_head = !follows && skew != 0, has_tail = !is_followed;
  if (!has_head) store_global(joined, aligned, $UNIT);
  UNROLL for (int w = $UNIT; w < $RUN; w += $UNIT) store_global(turned + w, aligned + w, $UNIT);
  UNROLL for (int w = 1; w < $UNIT; ++w) {
    if (has_head && 4 * w >= skew) aligned[w] = turned[w];
    if (has_tail && 4 * w <= skew) aligned[$RUN + w - 1] = turned[w - 1];
  }
  const int odd = skew % 4;
  if (has_head && odd % 2 == 1) first[0] = split >> odd * 8;
  if (has_head && (odd == 1 || odd == 2)) *(GLOBAL ushort*)(first - odd + 2) = split >> 16;
  if (has_tail && odd >= 2) *(GLOBAL ushort*)(first - odd + 4 * $RUN) = split;
  if (has_tail && odd % 2 == 1) first[4 * $RUN - 1] = split >> (odd - 1) * 8;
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
#elif $SURE >= 4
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
