// Non-local means. The variant holds all that a group searches in shared memory, and a thread's neighbouring pixels
// share the distances within their patches. It is the default wherever that fits.

// OpenCV's integer arithmetic. A patch's distance, over 2^SHIFT, indexes `$weights`, whose `$last` entry is 0.
// `sums` holds the weighted channels, and then the weights.
FUNCTION void $add(CONTEXT_PARAMS, uint* sums, uint distance, uint candidate) {
  const uint weight = $weights[min((int)(distance >> SHIFT), $last)];
  UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) sums[c] += weight * (SRC_CHANNELS == 1 ? candidate : candidate >> 8 * c & 255);
  sums[SRC_CHANNELS] += weight;
}

FUNCTION uint $mean(const uint* sums) {
  uint bytes = 0;
  UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) bytes |= (sums[c] + sums[SRC_CHANNELS] / 2) / sums[SRC_CHANNELS] << 8 * c;
  return bytes;
}

#ifndef ACROSS
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  uint sums[SRC_CHANNELS + 1] = {0};
  NO_UNROLL for (int offset = 0; offset < SEARCH * SEARCH; ++offset) {
    const int dx = offset % SEARCH - SEARCH / 2, dy = offset / SEARCH - SEARCH / 2;
    uint distance = 0;
    NO_UNROLL for (int tap = 0; tap < PATCH * PATCH; ++tap) {
      const int column = x + tap % PATCH - PATCH / 2, row = y + tap / PATCH - PATCH / 2;
      distance = add_squared_distance(SRC_CHANNELS, distance, word_of_bytes(src_at(column, row)), word_of_bytes(src_at(column + dx, row + dy)));
    }
    $add(CONTEXT, sums, distance, word_of_bytes(src_at(x + dx, y + dy)));
  }
  const uint bytes = $mean(sums);
  return unpack_pixel(U8, SRC_CHANNELS, &bytes, 0);
}
#else
// The group copies its block and all that this reaches to shared memory, a word for each pixel. Each thread then gives
// PIXELS by ROWS pixels, whose patches overlap: for one offset it measures each pair of pixels once, and sums along the
// rows and down the columns. PIXELS is odd, so that a row of threads meets no bank twice.
#define $REACH (SEARCH / 2 + PATCH / 2)
#define $PITCH (ACROSS * PIXELS + 2 * $REACH)
#define $TILE_ROWS (THREADS / ACROSS * ROWS + 2 * $REACH)

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = GROUP_X * ACROSS * PIXELS, top = GROUP_Y * (THREADS / ACROSS) * ROWS;
  NO_UNROLL for (uint i = THREAD; i < $PITCH * $TILE_ROWS; i += THREADS) {
    shared[i] = word_of_bytes(src_at(left + (int)(i % $PITCH) - $REACH, top + (int)(i / $PITCH) - $REACH));
  }
  BARRIER();
  const int column = (uint)THREAD % ACROSS * PIXELS, row = (uint)THREAD / ACROSS * ROWS;
  if (left + column >= DST_WIDTH || top + row >= DST_HEIGHT) return;

  uint sums[ROWS * PIXELS][SRC_CHANNELS + 1] = {{0}};
  SHARED const uint* own = shared + (row + SEARCH / 2) * $PITCH + column + SEARCH / 2;
  NO_UNROLL for (uint offset = 0; offset < SEARCH * SEARCH; ++offset) {
    SHARED const uint* other = shared + (row + offset / SEARCH) * $PITCH + column + offset % SEARCH;
    uint above[ROWS + PATCH][PIXELS];  // The rows' sums before each row.
    UNROLL for (int i = 0; i < PIXELS; ++i) above[0][i] = 0;
    UNROLL for (int j = 0; j < ROWS + PATCH - 1; ++j) {
      uint before[PIXELS + PATCH];
      before[0] = 0;
      UNROLL for (int i = 0; i < PIXELS + PATCH - 1; ++i) {
        before[i + 1] = add_squared_distance(SRC_CHANNELS, before[i], own[j * $PITCH + i], other[j * $PITCH + i]);
      }
      UNROLL for (int i = 0; i < PIXELS; ++i) above[j + 1][i] = above[j][i] + before[i + PATCH] - before[i];
    }
    UNROLL for (int k = 0; k < ROWS * PIXELS; ++k) {
      const int i = k % PIXELS, j = k / PIXELS;
      $add(CONTEXT, sums[k], above[j + PATCH][i] - above[j][i], other[(j + PATCH / 2) * $PITCH + i + PATCH / 2]);
    }
  }
  // A loop over the sums themselves would keep them out of registers.
  uint results[ROWS * PIXELS];
  UNROLL for (int k = 0; k < ROWS * PIXELS; ++k) results[k] = $mean(sums[k]);
  NO_UNROLL for (int k = 0; k < ROWS * PIXELS; ++k) {
    const int x = left + column + k % PIXELS, y = top + row + k / PIXELS;
    if (x < DST_WIDTH && y < DST_HEIGHT) dst_write(x, y, unpack_pixel(U8, SRC_CHANNELS, results + k, 0));
  }
}
#endif
