// For CPU devices: one thread walks down a strip, and keeps as many lines as the kernel has rows in a ring. The strip's
// size and the number of taps are arguments, so one kernel serves all of them.
// It is a CPU's default for every window that fits a ring, since each line is loaded and filtered along its row once.
#define $BLOCK 4

FUNCTION void $add_taps(CONTEXT_PARAMS, Lanes* sums, const float* line, GLOBAL const float* weights) {
  for (int k = 0; k < $taps_x; ++k) {
    const Lanes weight = weights[k];
    UNROLL for (int b = 0; b < $BLOCK; ++b) sums[b] = fma(weight, get_lanes(line + k * SRC_CHANNELS + b * LANES), sums[b]);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * $width, top = GROUP_Y * $height;
  if (top >= DST_HEIGHT) return;
  const int count = min($width, DST_WIDTH - x), lines = min($height, DST_HEIGHT - top) + $taps_y - 1;
  const int pitch = ROUND_UP(($width + (SEPARABLE ? 0 : $taps_x - 1)) * SRC_CHANNELS, LANES);
  float ring[RING] __attribute__((aligned(32))), line[LINE] __attribute__((aligned(32)));
  // Each line is listed twice, so that those of a window lie in a row wherever it starts.
  float* slots[2 * MOST_TAPS];
  for (int k = 0; k < $taps_y; ++k) slots[k] = slots[k + $taps_y] = ring + k * pitch;
  for (int newest = 0, slot = 0; newest < lines; ++newest) {
    float* kept = slots[slot];
    slot = slot + 1 == $taps_y ? 0 : slot + 1;
    src_load_row(SEPARABLE ? line : kept, x - $anchor_x, ROUND_UP(count, $BLOCK * LANES) + $taps_x - 1, top + newest - $anchor_y);
    Lanes sums[$BLOCK];
#if SEPARABLE
    for (int s = 0; s < count * SRC_CHANNELS; s += $BLOCK * LANES) {
      UNROLL for (int b = 0; b < $BLOCK; ++b) sums[b] = 0.0f;
      $add_taps(CONTEXT, sums, line + s, $x);
      UNROLL for (int b = 0; b < $BLOCK; ++b) put_lanes(kept + s + b * LANES, sums[b]);
    }
#endif
    const int oldest = newest - ($taps_y - 1);
    if (oldest < 0) continue;
    for (int s = 0; s < count * SRC_CHANNELS; s += $BLOCK * LANES) {
      UNROLL for (int ahead = 0; ahead < $BLOCK * LANES; ahead += 64 / SAMPLE_BYTES(SRC_DEPTH)) {
        src_prefetch(x * SRC_CHANNELS + s + ahead, top + newest + 1 - $anchor_y);
      }
      UNROLL for (int b = 0; b < $BLOCK; ++b) sums[b] = $start;
      for (int k = 0; k < $taps_y; ++k) {
        const float* taps = slots[slot + k] + s;
#if SEPARABLE
        UNROLL for (int b = 0; b < $BLOCK; ++b) sums[b] = fma((Lanes)$y[k], get_lanes(taps + b * LANES), sums[b]);
#else
        $add_taps(CONTEXT, sums, taps, $x + k * $taps_x);
#endif
      }
      UNROLL for (int b = 0; b < $BLOCK; ++b) put_lanes(line + s + b * LANES, FINISH_SUM(HALF_UP, sums[b]));
    }
    dst_store_row(line, x, count, top + oldest);
  }
}
