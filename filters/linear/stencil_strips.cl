// For CPU devices: one thread walks down a strip, and keeps the last TAPS_Y lines in a ring.
#define $BLOCK 4
#define $SAMPLES (WIDTH * SRC_CHANNELS)
#define $LINE ROUND_UP($SAMPLES + (TAPS_X - 1) * SRC_CHANNELS, LANES)

FUNCTION void $add_taps(CONTEXT_PARAMS, Lanes* sums, const float* line, int first_weight) {
  UNROLL for (int k = 0; k < TAPS_X; ++k) {
    const Lanes weight = $x[first_weight + k];
    UNROLL for (int b = 0; b < $BLOCK; ++b) sums[b] = fma(weight, get_lanes(line + k * SRC_CHANNELS + b * LANES), sums[b]);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * WIDTH, top = GROUP_Y * HEIGHT;
  const int count = min(WIDTH, DST_WIDTH - x), lines = min(HEIGHT, DST_HEIGHT - top) + TAPS_Y - 1;
  float ring[TAPS_Y][$LINE] __attribute__((aligned(32))), line[$LINE] __attribute__((aligned(32)));
  for (int newest = 0; newest < lines; ++newest) {
    float* loaded = SEPARABLE ? line : ring[newest % TAPS_Y];
    src_load_row(loaded, x - $anchor_x, ROUND_UP(count, $BLOCK * LANES) + TAPS_X - 1, top + newest - $anchor_y);
    Lanes sums[$BLOCK];
#if SEPARABLE
    for (int s = 0; s < count * SRC_CHANNELS; s += $BLOCK * LANES) {
      UNROLL for (int b = 0; b < $BLOCK; ++b) sums[b] = 0.0f;
      $add_taps(CONTEXT, sums, line + s, 0);
      UNROLL for (int b = 0; b < $BLOCK; ++b) put_lanes(ring[newest % TAPS_Y] + s + b * LANES, sums[b]);
    }
#endif
    const int oldest = newest - (TAPS_Y - 1);
    if (oldest < 0) continue;
    const float* taps[TAPS_Y];
    for (int k = 0; k < TAPS_Y; ++k) taps[k] = ring[(oldest + k) % TAPS_Y];
    for (int s = 0; s < count * SRC_CHANNELS; s += $BLOCK * LANES) {
      UNROLL for (int b = 0; b < $BLOCK; ++b) sums[b] = $start;
      for (int k = 0; k < TAPS_Y; ++k) {
#if SEPARABLE
        UNROLL for (int b = 0; b < $BLOCK; ++b) sums[b] = fma((Lanes)$y[k], get_lanes(taps[k] + s + b * LANES), sums[b]);
#else
        $add_taps(CONTEXT, sums, taps[k] + s, k * TAPS_X);
#endif
      }
      UNROLL for (int b = 0; b < $BLOCK; ++b) put_lanes(line + s + b * LANES, FINISH_SUM(HALF_UP, sums[b]));
    }
    dst_store_row(line, x, count, top + oldest);
  }
}
