// For CPU devices: one thread walks down a strip, and keeps the source rows that it has resized in a ring.
// It is a CPU's default, since each source row is resized once for a strip and the sums down columns are vector loops.
#define $LINE (MAX_WIDTH * DST_CHANNELS + LANES)
typedef float4 __attribute__((aligned(4))) $LoosePixel;
typedef float2 __attribute__((aligned(4))) $LoosePair;
#if TAPS
#define $BY_TAPS UNROLL
#else
#define $BY_TAPS
#endif

// Several pixels at a time keep the processor's pipelines full. A pixel's spare channels are overwritten by the next.
// `starts` has each pixel's first sample in the line, and repeats the last to fill a vector.
FUNCTION void $resize_line(CONTEXT_PARAMS, float* result, const float* line, const int* starts, int x, int count, int left, int coming) {
  int i = 0;
#if DST_CHANNELS == 1 && TAPS == 2 && !FIXED && !SKIPS_ZEROS
#define $PAIR(p) (*(const $LoosePair*)(line + starts[i + p]))
  for (; i + LANES <= count; i += LANES) {
    $src_prefetch(CONTEXT, left + starts[i], coming);
    const Lanes some = (Lanes)($PAIR(0), $PAIR(1), $PAIR(4), $PAIR(5)), others = (Lanes)($PAIR(2), $PAIR(3), $PAIR(6), $PAIR(7));
    GLOBAL const float* weight = $weights_x + x + i;
    const Lanes sum = fma(*(GLOBAL const LooseLanes*)weight, (Lanes)(some.s02, others.s02, some.s46, others.s46), (Lanes)0.0f);
    put_lanes(result + i, fma(*(GLOBAL const LooseLanes*)(weight + DST_WIDTH), (Lanes)(some.s13, others.s13, some.s57, others.s57), sum));
  }
#endif
  for (; i < count; i += 4) {
    const int* from = starts + i;
    $src_prefetch(CONTEXT, left * DST_CHANNELS + from[0], coming);
#if DST_CHANNELS == 1
    Pixel sum = 0.0f, fine = 0.0f;
    $BY_TAPS for (int tap = 0; tap < $TAPS_X; ++tap) {
      GLOBAL const float* weight = TAP_AT(FIXED, $weights_x, DST_WIDTH, tap, x + i);
      Pixel value = pixel(line[from[0] + tap], line[from[1] + tap], line[from[2] + tap], line[from[3] + tap]);
      if (SKIPS_ZEROS) value = *(GLOBAL const $LoosePixel*)weight != 0.0f ? value : splat(0.0f);
      ADD_WEIGHTS($SUMS, Pixel, sum, fine, *(GLOBAL const $LoosePixel*)weight,
                  *(GLOBAL const $LoosePixel*)(weight + DST_WIDTH), value);
    }
    *($LoosePixel*)(result + i) = FINISH_TAPS(FIXED, sum, fine);
#else
    Pixel sums[4] = {0.0f, 0.0f, 0.0f, 0.0f}, fine[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    $BY_TAPS for (int tap = 0; tap < $TAPS_X; ++tap) {
      UNROLL for (int p = 0; p < 4; ++p) {
        const Pixel value = *(const $LoosePixel*)(line + from[p] + tap * DST_CHANNELS);
        ADD_TAP($SUMS, Pixel, sums[p], fine[p], TAP_AT(FIXED, $weights_x, DST_WIDTH, tap, x + i + p), DST_WIDTH, value);
      }
    }
    UNROLL for (int p = 0; p < 4; ++p) *($LoosePixel*)(result + (i + p) * DST_CHANNELS) = FINISH_TAPS(FIXED, sums[p], fine[p]);
#endif
  }
}

// A pixel fills half a vector, so long windows take two lines at once. The second may wait in a spare place of the ring.
#define $AT_ONCE (TAPS == 0 && DST_CHANNELS > 1 ? 2 : 1)
#define $SOURCE_LINE (MAX_SOURCE * DST_CHANNELS + 4)

FUNCTION void $resize_two_lines(CONTEXT_PARAMS, float* upper, float* lower, const float* lines, const int* starts, int x, int count) {
  for (int i = 0; i < count; i += 4) {
    Lanes sums[4] = {0.0f, 0.0f, 0.0f, 0.0f}, fine[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int tap = 0; tap < $TAPS_X; ++tap) {
      UNROLL for (int p = 0; p < 4; ++p) {
        const float* from = lines + starts[i + p] + (long)tap * DST_CHANNELS;
        const Lanes value = (Lanes)(*(const $LoosePixel*)from, *(const $LoosePixel*)(from + $SOURCE_LINE));
        ADD_TAP($SUMS, Lanes, sums[p], fine[p], TAP_AT(FIXED, $weights_x, DST_WIDTH, tap, x + i) + p, DST_WIDTH, value);
      }
    }
    UNROLL for (int p = 0; p < 4; ++p) {
      const Lanes both = FINISH_TAPS(FIXED, sums[p], fine[p]);
      *($LoosePixel*)(upper + (i + p) * DST_CHANNELS) = both.lo;
      *($LoosePixel*)(lower + (i + p) * DST_CHANNELS) = both.hi;
    }
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * $columns, count = min($columns, DST_WIDTH - x), top = GROUP_Y * HEIGHT;
  const int left = $first_x[x], length = $first_x[x + count - 1] + $TAPS_X - left;
  const int taps = $TAPS_Y, places = taps + $AT_ONCE - 1;
#if !FITTED
  if ($IS_TALL || length > MAX_SOURCE || taps > RING) {
    $resize_plainly(CONTEXT, x, top, count, HEIGHT);
    return;
  }
#endif
  float source[$AT_ONCE * $SOURCE_LINE], ring[RING + $AT_ONCE - 1][$LINE] __attribute__((aligned(32))), row[$LINE];
  int starts[MAX_WIDTH + 4];
  for (int i = 0; i < count + 4; ++i) starts[i] = ($first_x[x + min(i, count - 1)] - left) * DST_CHANNELS;
  for (int y = top, next = 0; y < min(top + HEIGHT, DST_HEIGHT); ++y) {
    const int first = $first_y[y];
    for (next = max(next, first); next < first + taps; next += $AT_ONCE) {
      for (int k = 0; k < $AT_ONCE; ++k) {
        float* line = source + k * $SOURCE_LINE;
        src_load_row(line, left, length, next + k);
        UNROLL for (int i = 0; i < 4; ++i) line[length * DST_CHANNELS + i] = 0.0f;
        put_lanes(ring[(next + k) % places] + count * DST_CHANNELS, 0.0f);
      }
#if $AT_ONCE == 2
      $resize_two_lines(CONTEXT, ring[next % places], ring[(next + 1) % places], source, starts, x, count);
#else
      $resize_line(CONTEXT, ring[next % places], source, starts, x, count, left, next + 1);
#endif
    }
    const float* lines[RING];
    $BY_TAPS for (int tap = 0; tap < taps; ++tap) lines[tap] = ring[(first + tap) % places];
    for (int s = 0; s < count * DST_CHANNELS; s += LANES) {
      dst_prefetch(x * DST_CHANNELS + s, y + 1);
      Lanes sum = 0.0f, fine = 0.0f;
      $BY_TAPS for (int tap = 0; tap < taps; ++tap) {
        const Lanes value = get_lanes(lines[tap] + s);
        ADD_TAP($SUMS, Lanes, sum, fine, TAP_AT(FIXED, $weights_y, DST_HEIGHT, tap, y), DST_HEIGHT, value);
      }
      put_lanes(row + s, FINISH_TAPS(FIXED, sum, fine));
    }
    dst_store_row(row, x, count, y);
  }
}
