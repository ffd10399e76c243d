// For CPU devices: one thread walks down a strip, and keeps the source rows that it has resized in a ring.
#define $LINE (MAX_WIDTH * DST_CHANNELS + LANES)
typedef float4 __attribute__((aligned(4))) $LoosePixel;

// Four pixels at a time keep the processor's pipelines full. A pixel's spare channels are overwritten by the next.
FUNCTION void $resize_line(CONTEXT_PARAMS, float* result, const float* line, int x, int count) {
  for (int i = 0; i < count; i += 4) {
    int from[4];
    UNROLL for (int p = 0; p < 4; ++p) from[p] = ($first_x[x + min(i + p, count - 1)] - $first_x[x]) * DST_CHANNELS;
#if DST_CHANNELS == 1
    Pixel sum = 0.0f, fine = 0.0f;
    for (int tap = 0; tap < $TAPS_X; ++tap) {
      GLOBAL const float* weight = TAP_AT(FIXED, $weights_x, DST_WIDTH, tap, x + i);
      Pixel value = pixel(line[from[0] + tap], line[from[1] + tap], line[from[2] + tap], line[from[3] + tap]);
      if (SKIPS_ZEROS) value = *(GLOBAL const $LoosePixel*)weight != 0.0f ? value : splat(0.0f);
      ADD_WEIGHTS($SUMS, Pixel, sum, fine, *(GLOBAL const $LoosePixel*)weight,
                  *(GLOBAL const $LoosePixel*)(weight + DST_WIDTH), value);
    }
    *($LoosePixel*)(result + i) = FINISH_TAPS(FIXED, sum, fine);
#else
    Pixel sums[4] = {0.0f, 0.0f, 0.0f, 0.0f}, fine[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int tap = 0; tap < $TAPS_X; ++tap) {
      UNROLL for (int p = 0; p < 4; ++p) {
        const Pixel value = *(const $LoosePixel*)(line + from[p] + tap * DST_CHANNELS);
        ADD_TAP($SUMS, Pixel, sums[p], fine[p], TAP_AT(FIXED, $weights_x, DST_WIDTH, tap, x + i + p), DST_WIDTH, value);
      }
    }
    UNROLL for (int p = 0; p < 4; ++p) *($LoosePixel*)(result + (i + p) * DST_CHANNELS) = FINISH_TAPS(FIXED, sums[p], fine[p]);
#endif
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * $columns, count = min($columns, DST_WIDTH - x), top = GROUP_Y * HEIGHT;
  const int left = $first_x[x], length = $first_x[x + count - 1] + $TAPS_X - left;
  const int taps = $TAPS_Y;
#if !FITTED
  if ($IS_TALL || length > MAX_SOURCE || taps > RING) {
    $resize_plainly(CONTEXT, x, top, count, HEIGHT);
    return;
  }
#endif
  float line[MAX_SOURCE * DST_CHANNELS + 4], ring[RING][$LINE] __attribute__((aligned(32))), row[$LINE];
  for (int y = top, next = 0; y < min(top + HEIGHT, DST_HEIGHT); ++y) {
    const int first = $first_y[y];
    for (next = max(next, first); next < first + taps; ++next) {
      src_load_row(line, left, length, next);
      UNROLL for (int i = 0; i < 4; ++i) line[length * DST_CHANNELS + i] = 0.0f;
      float* resized = ring[next % taps];
      put_lanes(resized + count * DST_CHANNELS, 0.0f);
      $resize_line(CONTEXT, resized, line, x, count);
    }
    const float* lines[RING];
    for (int tap = 0; tap < taps; ++tap) lines[tap] = ring[(first + tap) % taps];
    for (int s = 0; s < count * DST_CHANNELS; s += LANES) {
      Lanes sum = 0.0f, fine = 0.0f;
      for (int tap = 0; tap < taps; ++tap) {
        const Lanes value = get_lanes(lines[tap] + s);
        ADD_TAP($SUMS, Lanes, sum, fine, TAP_AT(FIXED, $weights_y, DST_HEIGHT, tap, y), DST_HEIGHT, value);
      }
      put_lanes(row + s, FINISH_TAPS(FIXED, sum, fine));
    }
    dst_store_row(row, x, count, y);
  }
}
