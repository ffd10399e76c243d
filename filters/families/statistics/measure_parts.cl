// Each group writes a column of totals.
struct $State {
  Total totals[FIELDS];
};

#if EXTREMES
FUNCTION void $offer(Total* least, int rank, int index) { *least = $join(*least, rank * 0x100000000L + index); }

FUNCTION void $take(CONTEXT_PARAMS, struct $State* state, int x, int y, const uint* words, const uint* mask, int count) {
  const int index = (y + $rows_above) * SRC_WIDTH + x;
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
#if IS_FLOAT(SRC_DEPTH) || SRC_DEPTH == S32
    UNROLL for (int i = 0; i < count; ++i) {
      const float v = unpack(SRC_DEPTH, words, i * CHANNELS + c);
      if (!IS_TAKEN(mask, i) || (SRC_DEPTH != S32 && v != v)) continue;
      const int rank = SRC_DEPTH == S32 ? $whole_sample(words, i * CHANNELS + c) : $float_rank((int)as_uint(v + 0.0f));
      $offer(state->totals + c, rank, index + i);
      $offer(state->totals + CHANNELS + c, ~rank, index + i);
    }
#else
#if CUDA && SRC_DEPTH == U8 && CHANNELS == 1 && !MASKED
    if (count > 1) {
      // A byte above its place is a key of 16 bits, and one instruction compares two.
      uint lows = 0xffffffffu, highs = 0;
      UNROLL for (int i = 0; i < 2 * SRC_WORDS; ++i) {
        const uint places = 0x03020100 + i / 2 * 0x04040404, order = i % 2 == 0 ? 0x1504 : 0x3726;
        lows = __vminu2(lows, permute_bytes(words[i / 2], places, order));
        highs = __vmaxu2(highs, permute_bytes(words[i / 2], ~places, order));
      }
      const int least = min(lows & 65535, lows >> 16), greatest = ~(int)max(highs & 65535, highs >> 16);
      $offer(state->totals, least >> 8, index + (least & 255));
      $offer(state->totals + 1, greatest >> 8, index + (greatest & 255));
      continue;
    }
#endif
    // Within a span, 32 bits hold a key.
    int low = 0x7fffffff, high = 0x7fffffff;
    UNROLL for (int i = 0; i < count; ++i) {
      const int v = $whole_sample(words, i * CHANNELS + c);
      if (IS_TAKEN(mask, i)) low = min(low, v * 16 + i), high = min(high, v * -16 + (i - 16));
    }
    if (low == 0x7fffffff) continue;
    $offer(state->totals + c, low >> 4, index + (low & 15));
    $offer(state->totals + CHANNELS + c, high >> 4, index + (high & 15));
#endif
  }
}
#else
// What holds the sums of one span.
#if SRC_DEPTH == U8 || (WHOLE && SRC_DEPTH != S32 && !SQUARES)
typedef int $Part;
#else
typedef Total $Part;
#endif

FUNCTION uint $add_byte_products(uint sum, uint a, uint b) {
#if INLINE_PTX
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
  UNROLL for (int i = 0; i < 32; i += 8) sum += (a >> i & 255) * (b >> i & 255);
#endif
  return sum;
}

// 1 in each byte that is not 0.
FUNCTION uint $nonzero_bytes(uint word) { return (((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7 & 0x01010101; }

FUNCTION void $take(CONTEXT_PARAMS, struct $State* state, int x, int y, const uint* words, const uint* mask, int count) {
  int taken = 0;
  UNROLL for (int i = 0; i < count; ++i) taken += IS_TAKEN(mask, i);
  state->totals[FIELDS - 1] += taken;

  UNROLL for (int c = 0; c < CHANNELS; ++c) {
    $Part sum = 0, squares = 0;
    if (SRC_DEPTH == U8 && count > 1 && (!MASKED || CHANNELS == 1)) {
      UNROLL for (int w = 0; w < SRC_WORDS; ++w) {
        uint ones = 0;
        UNROLL for (int b = 0; b < 4; ++b) ones |= (w * 4 + b) % CHANNELS == c ? 1u << 8 * b : 0;
        if (MASKED) ones = $nonzero_bytes(mask[w / CHANNELS]);
        sum = $add_byte_products(sum, STATISTIC == NON_ZERO ? $nonzero_bytes(words[w]) : words[w], ones);
        if (SQUARES) squares = $add_byte_products(squares, words[w], words[w] & ones * 255);
      }
    } else {
      UNROLL for (int i = 0; i < count; ++i) {
        $Part v = IS_FLOAT(SRC_DEPTH) ? ($Part)unpack(SRC_DEPTH, words, i * CHANNELS + c) : ($Part)$whole_sample(words, i * CHANNELS + c);
        if (!IS_TAKEN(mask, i)) v = 0;
        sum += STATISTIC == NON_ZERO ? ($Part)(v != 0) : STATISTIC == NORM_1 && v < 0 ? -v : v;
        if (SQUARES) squares += v * v;
      }
    }
    state->totals[c] += sum;
    if (SQUARES) state->totals[SQUARES * CHANNELS + c] += squares;
  }
}
#endif

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  struct $State state;
  UNROLL for (int k = 0; k < FIELDS; ++k) state.totals[k] = NO_TOTAL;
  if (EXTREMES) state.totals[FIELDS - 1] = SRC_WIDTH;
  $walk(CONTEXT, &state, 0, $first_row - $rows_above, SRC_WIDTH, $rows, GROUP_X * THREADS + THREAD, DST_WIDTH * THREADS);
  SHARED Total* all = (SHARED Total*)shared;
  $gather(state.totals, all);
  if (THREAD < FIELDS) ((GLOBAL Total*)dst_row(THREAD))[GROUP_X] = all[THREAD * THREADS];
}
