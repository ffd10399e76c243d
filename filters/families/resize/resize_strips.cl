// For CPU devices: one thread walks down a strip, and keeps the source rows that it has resized in a ring.
// It is a CPU's usual default, since each source row is resized once for a strip and the sums down columns are vector loops.
#define $LINE (MAX_WIDTH * DST_CHANNELS + LANES)
typedef float2 __attribute__((aligned(4))) $LoosePair;
#if TAPS
#define $BY_TAPS UNROLL
#else
#define $BY_TAPS
#endif

// Several pixels at a time keep the processor's pipelines full. A pixel's spare channels are overwritten by the next.
// `starts` has each pixel's first sample in the line, and repeats the last to fill a vector. The line begins at column
// `left`, and the row that is `coming` next is prefetched.
FUNCTION void $resize_line(CONTEXT_PARAMS, float* result, const float* line, const int* starts, int x, int count, int left, int coming) {
  int i = 0;
#if DST_CHANNELS == 1 && TAPS == 2 && !FIXED && !SKIPS_ZEROS
#define $PAIR(p) (*(const $LoosePair*)(line + starts[i + p]))
  for (; i + LANES <= count; i += LANES) {
    src_prefetch(left + starts[i], coming);
    const Lanes some = (Lanes)($PAIR(0), $PAIR(1), $PAIR(4), $PAIR(5)), others = (Lanes)($PAIR(2), $PAIR(3), $PAIR(6), $PAIR(7));
    GLOBAL const float* weight = $weights_x + x + i;
    const Lanes sum = fma(*(GLOBAL const LooseLanes*)weight, (Lanes)(some.s02, others.s02, some.s46, others.s46), (Lanes)0.0f);
    put_lanes(result + i, fma(*(GLOBAL const LooseLanes*)(weight + DST_WIDTH), (Lanes)(some.s13, others.s13, some.s57, others.s57), sum));
  }
#endif
  for (; i < count; i += 4) {
    const int* from = starts + i;
    src_prefetch(left * DST_CHANNELS + from[0], coming);
#if DST_CHANNELS == 1
    Pixel sum = 0.0f, fine = 0.0f;
    $BY_TAPS for (int tap = 0; tap < $TAPS_X; ++tap) {
      GLOBAL const float* weight = TAP_AT(FIXED, $weights_x, DST_WIDTH, tap, x + i);
      Pixel value = pixel(line[from[0] + tap], line[from[1] + tap], line[from[2] + tap], line[from[3] + tap]);
      if (SKIPS_ZEROS) value = *(GLOBAL const LoosePixel*)weight != 0.0f ? value : splat(0.0f);
      ADD_WEIGHTS($SUMS, Pixel, sum, fine, *(GLOBAL const LoosePixel*)weight,
                  *(GLOBAL const LoosePixel*)(weight + DST_WIDTH), value);
    }
    *(LoosePixel*)(result + i) = FINISH_TAPS(FIXED, sum, fine);
#else
    Pixel sums[4] = {0.0f, 0.0f, 0.0f, 0.0f}, fine[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    $BY_TAPS for (int tap = 0; tap < $TAPS_X; ++tap) {
      UNROLL for (int p = 0; p < 4; ++p) {
        const Pixel value = *(const LoosePixel*)(line + from[p] + tap * DST_CHANNELS);
        ADD_TAP($SUMS, Pixel, sums[p], fine[p], TAP_AT(FIXED, $weights_x, DST_WIDTH, tap, x + i + p), DST_WIDTH, value);
      }
    }
    UNROLL for (int p = 0; p < 4; ++p) *(LoosePixel*)(result + (i + p) * DST_CHANNELS) = FINISH_TAPS(FIXED, sums[p], fine[p]);
#endif
  }
}

// A pixel fills half a vector, so long windows take two lines at once. The second may wait in a spare place of the ring.
#define $AT_ONCE (TAPS == 0 && DST_CHANNELS > 1 ? 2 : 1)
#define $SOURCE_LINE (MAX_SOURCE * DST_CHANNELS + LANES)

FUNCTION void $resize_two_lines(CONTEXT_PARAMS, float* upper, float* lower, const float* lines, const int* starts, int x,
                                int count, int left, int coming) {
  for (int i = 0; i < count; i += 4) {
    UNROLL for (int k = 0; k < 2; ++k) src_prefetch(left * DST_CHANNELS + starts[i], coming + k);
    Lanes sums[4] = {0.0f, 0.0f, 0.0f, 0.0f}, fine[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int tap = 0; tap < $TAPS_X; ++tap) {
      UNROLL for (int p = 0; p < 4; ++p) {
        const float* from = lines + starts[i + p] + (long)tap * DST_CHANNELS;
        const Lanes value = (Lanes)(*(const LoosePixel*)from, *(const LoosePixel*)(from + $SOURCE_LINE));
        ADD_TAP($SUMS, Lanes, sums[p], fine[p], TAP_AT(FIXED, $weights_x, DST_WIDTH, tap, x + i) + p, DST_WIDTH, value);
      }
    }
    UNROLL for (int p = 0; p < 4; ++p) {
      const Lanes both = FINISH_TAPS(FIXED, sums[p], fine[p]);
      *(LoosePixel*)(upper + (i + p) * DST_CHANNELS) = both.lo;
      *(LoosePixel*)(lower + (i + p) * DST_CHANNELS) = both.hi;
    }
  }
}

// A load's last pixel is followed by zeros, which a vector may take in.
FUNCTION void $load_line(CONTEXT_PARAMS, float* line, int left, int length, int y) {
  src_load_row(line, left, length, y);
  put_lanes(line + length * DST_CHANNELS, 0.0f);
}

// One row of the result with no ring, for windows that outgrow it, and for tall images, whose columns come first.
FUNCTION void $resize_row_alone(CONTEXT_PARAMS, float* row, float* source, const int* starts, int x, int count, int left,
                                int length, int y) {
  const bool tall = $IS_TALL;
  const int samples = (tall ? length : count) * DST_CHANNELS, first = $first_y[y];
  Lanes sums[$SOURCE_LINE / LANES], fine[$SOURCE_LINE / LANES];
  for (int v = 0; v * LANES < samples; ++v) sums[v] = fine[v] = 0.0f;
  // The last turn finishes the sums. Sharing the loop keeps the code to one copy of `$resize_line`.
  NO_UNROLL for (int tap = 0; tap <= $TAPS_Y; ++tap) {
    const bool finishes = tap == $TAPS_Y;
    float* line = tall ? source : row;
    if (!finishes) $load_line(CONTEXT, source, left, length, first + tap);
    NO_UNROLL for (int v = 0; finishes && v * LANES < samples; ++v) put_lanes(line + v * LANES, FINISH_TAPS(FIXED, sums[v], fine[v]));
    if (finishes == tall) $resize_line(CONTEXT, row, source, starts, x, count, left, first + tap + 1);
    NO_UNROLL for (int v = 0; !finishes && v * LANES < samples; ++v) {
      ADD_TAP($SUMS, Lanes, sums[v], fine[v], TAP_AT(FIXED, $weights_y, DST_HEIGHT, tap, y), DST_HEIGHT, get_lanes(line + v * LANES));
    }
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * $columns, count = min($columns, DST_WIDTH - x), top = GROUP_Y * HEIGHT;
  const int left = $first_x[x], length = $first_x[x + count - 1] + $TAPS_X - left;
  const int taps = $TAPS_Y, places = taps + $AT_ONCE - 1;
#if !FITTED
  if (length > MAX_SOURCE) {
    $resize_plainly(CONTEXT, x, top, count, HEIGHT);
    return;
  }
#endif
  float source[$AT_ONCE * $SOURCE_LINE], ring[RING + $AT_ONCE - 1][$LINE] __attribute__((aligned(32))), row[$LINE];
  int starts[MAX_WIDTH + 4];
  for (int i = 0; i < count + 4; ++i) starts[i] = ($first_x[x + min(i, count - 1)] - left) * DST_CHANNELS;
  put_lanes(row + count * DST_CHANNELS, 0.0f);
  for (int y = top, next = 0; y < min(top + HEIGHT, DST_HEIGHT); ++y) {
    if (FITTED ? MAY_BE_TALL : $IS_TALL || taps > RING) {
      $resize_row_alone(CONTEXT, row, source, starts, x, count, left, length, y);
    } else {
      const int first = $first_y[y];
      for (next = max(next, first); next < first + taps; next += $AT_ONCE) {
        NO_UNROLL for (int k = 0; k < $AT_ONCE; ++k) {
          $load_line(CONTEXT, source + k * $SOURCE_LINE, left, length, next + k);
          put_lanes(ring[(next + k) % places] + count * DST_CHANNELS, 0.0f);
        }
#if $AT_ONCE == 2
        $resize_two_lines(CONTEXT, ring[next % places], ring[(next + 1) % places], source, starts, x, count, left, next + 2);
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
    }
    dst_store_row(row, x, count, y);
  }
}
