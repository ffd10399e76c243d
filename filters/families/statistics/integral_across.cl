// A group makes one channel of one band, from left to right. A thread has four columns at a time.
#if DST_CHANNELS == 2 && !DOUBLES
#error an integral in doubles needs a device that has them
#endif

FUNCTION Pixel $stored(Sum sum) {
#if DST_CHANNELS == 2 && CUDA
  return pixel(as_float(__double2loint(sum)), as_float(__double2hiint(sum)), 0.0f, 0.0f);
#elif DST_CHANNELS == 2
  return (Pixel)(as_float2(sum), 0.0f, 0.0f);
#else
  return WHOLE ? whole_pixel((int)sum) : splat((float)sum);
#endif
}

// Replaces sixteen numbers by the sums of those before them, from `sum` on, and gives the total.
FUNCTION Sum $scan(SHARED Sum* numbers, Sum sum) {
  UNROLL for (int i = 0; i < 16; ++i) {
    const Sum next = numbers[i];
    numbers[i] = sum;
    sum += next;
  }
  return sum;
}

FUNCTION void $write_four(CONTEXT_PARAMS, int x, int y, Sum sum, const Sum* columns) {
  float samples[DST_SPAN];
  UNROLL for (int i = 0; i < 4; ++i) {
    put_pixel(DST_CHANNELS, samples, i, $stored(sum));
    if (SRC_CHANNELS > 1 && x + i <= SRC_WIDTH) dst_write((x + i) * SRC_CHANNELS + GROUP_X, y, $stored(sum));
    sum += columns[i];
  }
  if (SRC_CHANNELS == 1) dst_store(x * DST_CHANNELS, y, samples);
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  // A row of `each` is sixteen pieces of sixteen threads, 17 apart to spread them over the banks.
  SHARED Sum* each = (SHARED Sum*)shared;
  SHARED Sum* pieces = each + BAND * 16 * 17;
  const int band = min(GROUP_Y, ABOVE_HEIGHT - 1), own = THREAD + THREAD / 16;
  Sum carried = 0;
  for (int first = 0; first <= SRC_WIDTH; first += 4 * THREADS) {
    const int x = min(first + 4 * THREAD, PADDED_WIDTH - 4);
    Sum terms[BAND][4], columns[BAND][4];
    UNROLL for (int i = 0; i < 4; ++i) columns[0][i] = ((GLOBAL const Sum*)above_row(band))[GROUP_X * PADDED_WIDTH + x + i];
    $load_band(CONTEXT, x, band, GROUP_X, terms);
    UNROLL for (int r = 0; r < BAND; ++r) {
      UNROLL for (int i = 0; i < 4; ++i) if (r > 0) columns[r][i] = columns[r - 1][i] + terms[r - 1][i];
      each[r * 16 * 17 + own] = columns[r][0] + columns[r][1] + columns[r][2] + columns[r][3];
    }
    BARRIER();
    if (THREAD < BAND * 16) pieces[THREAD] = $scan(each + THREAD * 17, 0);
    BARRIER();
    if (THREAD < BAND) carried = $scan(pieces + THREAD * 16, carried);
    BARRIER();
    UNROLL for (int r = 0; r < BAND; ++r) {
      if (first + 4 * THREAD > SRC_WIDTH || GROUP_Y * BAND + r >= DST_HEIGHT) continue;
      $write_four(CONTEXT, x, band * BAND + r, pieces[r * 16 + THREAD / 16] + each[r * 16 * 17 + own], columns[r]);
    }
    BARRIER();
  }
}
