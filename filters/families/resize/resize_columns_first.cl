// Shrinks 8-bit images down their columns first, so that the source is read by wide loads. 32 threads sum a pair of
// rows from one set of LINES source rows into shared memory; then each thread gives one span of several such pairs.
// Numbers ride in the mantissas of 2^15 and 2^16, which spares converting them; the weights add up to exactly 1.
// It wins on GPUs for OpenCV's methods with few taps, and for rows that are not aligned as the tensor cores need.
#define $PAIRS (THREADS / 32 * TURNS)
#define $PITCH (36 * SRC_SPAN)
#define $RUNS (DST_SPAN / RUN)
#define $HEADROOM 128.0f

// Four idle words after each 32 keep the threads' stores in different banks.
FUNCTION int $slot(int sample) { return sample + (uint)sample / 32 * 4; }

// One sample of both rows, in 128ths of a level above -HEADROOM.
FUNCTION uint $sum_column(const uint* words, int stride, int byte, const uint* weights) {
  float upper = 0x1p15f + $HEADROOM, lower = upper;
  UNROLL for (int line = 0; line < LINES; ++line) {
    const float value = as_float(permute_bytes(words[line * stride], as_uint(0x1p15f), 0x7404 + 0x10 * byte));
    upper = fma(as_float(weights[2 * line]), value, upper);
    lower = fma(as_float(weights[2 * line + 1]), value, lower);
  }
  return permute_bytes(as_uint(upper), as_uint(lower), 0x5410);
}

FUNCTION void $load_weights(CONTEXT_PARAMS, uint* weights, int pair) {
  MOVE_WORDS(load_global, weights, $down + pair * 2 * LINES, 2 * LINES, 16);
}

FUNCTION void $sum_columns(CONTEXT_PARAMS, SHARED uint* sums, int left, int whole) {
  const int lane = THREAD % 32, own = (uint)THREAD / 32 * TURNS, last = (DST_HEIGHT - 1) / 2;
  const int s = left + lane * SRC_SPAN;
  uint words[TURNS][LINES * SRC_WORDS];
  UNROLL for (int turn = 0; turn < TURNS; ++turn) {
    const int top = $tops[min(GROUP_Y * $PAIRS + own + turn, last)];
    UNROLL for (int line = 0; line < LINES; ++line) {
      src_load(min(s, whole - SRC_SPAN), top + line, words[turn] + line * SRC_WORDS);
    }
  }
  UNROLL for (int turn = 0; turn < TURNS; ++turn) {
    uint weights[2 * LINES];
    $load_weights(CONTEXT, weights, min(GROUP_Y * $PAIRS + own + turn, last));
    UNROLL for (int w = 0; w < SRC_WORDS; ++w) {
      uint four[4];
      UNROLL for (int byte = 0; byte < 4; ++byte) four[byte] = $sum_column(words[turn] + w, SRC_WORDS, byte, weights);
      if (s < whole) store_shared(four, sums + (own + turn) * $PITCH + $slot(lane * SRC_SPAN + w * 4), 4);
    }
  }
}

// The samples after a row's last whole span.
FUNCTION void $sum_row_end(CONTEXT_PARAMS, SHARED uint* sums, int left, int whole) {
  const int s = whole + THREAD % 16;
  if (s >= min(SRC_WIDTH * SRC_CHANNELS, left + 32 * SRC_SPAN)) return;
  NO_UNROLL for (int own = (uint)THREAD / 16; own < $PAIRS; own += THREADS / 16) {
    const int pair = min(GROUP_Y * $PAIRS + own, (DST_HEIGHT - 1) / 2), top = $tops[pair];
    uint words[LINES], weights[2 * LINES];
    UNROLL for (int line = 0; line < LINES; ++line) {
      words[line] = to_bits(U8, channel(src_read((uint)s / SRC_CHANNELS, top + line), (uint)s % SRC_CHANNELS));
    }
    $load_weights(CONTEXT, weights, pair);
    sums[own * $PITCH + $slot(s - left)] = $sum_column(words, 1, 0, weights);
  }
}

// A tap serves RUN neighbouring samples. It is a float weight, whose lowest 10 bits are the first one's slot.
FUNCTION void $sum_rows(CONTEXT_PARAMS, SHARED const uint* sums, uint taps[TAPS][$RUNS], int s, int y) {
  float rows[2][DST_SPAN];
  // The small bias makes halves round up.
  UNROLL for (int i = 0; i < DST_SPAN; ++i) rows[0][i] = rows[1][i] = 0x1p-7f - 0x1p16f - $HEADROOM;
  UNROLL for (int index = 0; index < TAPS * $RUNS; ++index) {
    const int run = index % $RUNS;
    const uint tap = taps[index / $RUNS][run];
    uint both[4];
    load_shared(both, sums + (tap & 1023), RUN);
    UNROLL for (int i = 0; i < 2 * RUN; ++i) {
      const float value = as_float(permute_bytes(both[i / 2], as_uint(0x1p16f), 0x7610 + 0x22 * (i % 2)));
      rows[i % 2][run * RUN + i / 2] = fma(as_float(tap & ~1023u), value, rows[i % 2][run * RUN + i / 2]);
    }
  }
  UNROLL for (int r = 0; r < 2; ++r) {
    if (y + r < DST_HEIGHT) dst_store(s, y + r, rows[r]);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = $lefts[GROUP_X], whole = (uint)(SRC_WIDTH * SRC_CHANNELS) / SRC_SPAN * SRC_SPAN;
  const int offset = (uint)THREAD % (THREADS / TEAMS) * DST_SPAN, s = GROUP_X * $width + offset;
  const bool stores = offset < $width && s < DST_WIDTH * DST_CHANNELS;
  $sum_columns(CONTEXT, shared, left, whole);
  uint taps[TAPS][$RUNS];
  UNROLL for (int tap = 0; tap < TAPS; ++tap) {
    MOVE_WORDS(load_global, taps[tap], $across + tap * $stride + (stores ? (uint)s / RUN : 0), $RUNS, 16);
  }
  $sum_row_end(CONTEXT, shared, left, whole);
  BARRIER();
  if (!stores) return;
  const int own = (uint)THREAD / (THREADS / TEAMS) * ($PAIRS / TEAMS);
  UNROLL for (int pair = 0; pair < $PAIRS / TEAMS; ++pair) {
    $sum_rows(CONTEXT, shared + (own + pair) * $PITCH, taps, s, (GROUP_Y * $PAIRS + own + pair) * 2);
  }
}
