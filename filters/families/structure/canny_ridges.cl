// A group makes COLUMNS by ROWS bits. A thread goes down a column of gradients, which has one more on every side.
#define $RADIUS (TAPS / 2)

FUNCTION int $smoothing(int k) {
  const int from_end = min(k, TAPS - 1 - k);
  return from_end == 0 ? 1 : from_end == 1 ? TAPS - 1 : from_end == 3 ? 20 : TAPS == 5 ? 6 : 15;
}
FUNCTION int $slope(int k) {
  const int from_end = min(k, TAPS - 1 - k), weight = from_end == 0 ? 1 : from_end == 1 ? TAPS - 3 : 5;
  return k < $RADIUS ? -weight : k > $RADIUS ? weight : 0;
}

// The size above two bits for the direction: across, down, and the two diagonals. It is 0 unless it is above `low`.
FUNCTION int $gradient(int size, int dx, int dy, int low) {
  if (size <= low) return 0;
  const int x = max(dx, -dx), y = max(dy, -dy) << 15, shallow = x * 13573;  // tan 22.5 degrees, times 2^15
  return size * 4 + (y < shallow ? 0 : y > shallow + (x << 16) ? 1 : (dx ^ dy) < 0 ? 3 : 2);
}

FUNCTION void $find_gradients(CONTEXT_PARAMS, SHARED const uchar* samples, SHARED int* column, int x, int top) {
  int slopes[SRC_CHANNELS][TAPS] = {{0}}, sums[SRC_CHANNELS][TAPS] = {{0}};
#if !ON_CPU
  UNROLL
#endif
  for (int row = 0; row < ROWS + 1 + TAPS; ++row) {
    int size = -1, dx = 0, dy = 0;
    UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
      int slope = 0, sum = 0, across = 0, down = 0;
      UNROLL for (int k = 0; k < TAPS; ++k) {
        const int v = samples[row * SRC_PITCH * 4 + k * SRC_CHANNELS + c];
        slope += $slope(k) * v;
        sum += $smoothing(k) * v;
      }
      UNROLL for (int k = 0; k < TAPS; ++k) {
        slopes[c][k] = k + 1 < TAPS ? slopes[c][min(k + 1, TAPS - 1)] : slope;
        sums[c][k] = k + 1 < TAPS ? sums[c][min(k + 1, TAPS - 1)] : sum;
        across += $smoothing(k) * slopes[c][k];
        down += $slope(k) * sums[c][k];
      }
      // OpenCV keeps the widest operator within 16 bits.
      if (TAPS == 7) across = small_to_int(across * 0.0625f), down = small_to_int(down * 0.0625f);
      const int own = L2 ? across * across + down * down : max(across, -across) + max(down, -down);
      if (c == 0 || own > size) size = own, dx = across, dy = down;
    }
    const int place = row - 2 * $RADIUS;
    const bool inside = (uint)x < (uint)SRC_WIDTH && (uint)(top - 1 + place) < (uint)SRC_HEIGHT;
    if (place >= 0) column[place * THREADS] = inside ? $gradient(size, dx, dy, $low) : 0;
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  SHARED int* column = (SHARED int*)shared + TILE_WORDS + THREAD;
  // A word for 16 pixels: their ridges, and above those their seeds.
  SHARED uint* found = shared + TILE_WORDS + (ROWS + 2) * THREADS;
  const int left = GROUP_X * COLUMNS, top = GROUP_Y * ROWS;
  src_load_tile(shared, (left - HALO) * SRC_CHANNELS, top - 1 - $RADIUS);
  if (THREAD < ROWS * 16) found[THREAD] = 0;
  BARRIER();
  if (THREAD < COLUMNS + 2) {
    $find_gradients(CONTEXT, (SHARED const uchar*)shared + (HALO + THREAD - 1 - $RADIUS) * SRC_CHANNELS, column, left + THREAD - 1, top);
  }
  BARRIER();
  if (THREAD < COLUMNS) {
    for (int row = 0; row < ROWS; ++row) {
      SHARED const int* here = column + (row + 1) * THREADS + 1;
      const int size = *here >> 2, direction = *here & 3;
      if (size == 0) continue;
      const int step = direction == 0 ? 1 : direction == 1 ? THREADS : direction == 2 ? THREADS + 1 : THREADS - 1;
      if (size <= here[-step] >> 2 || size + (direction < 2) <= here[step] >> 2) continue;
      atomic_add(found + row * 16 + THREAD / 16, (size > $high ? 0x10001u : 1u) << THREAD % 16);
    }
  }
  BARRIER();
  const int piece = left / 16 + THREAD % 16, y = top + THREAD / 16;
  if (THREAD < ROWS * 16 && THREAD % 16 < COLUMNS / 16 && piece < 2 * DST_WIDTH && y < DST_HEIGHT) {
    GLOBAL ushort* halves = (GLOBAL ushort*)dst_row(y) + piece / 2 * 4 + piece % 2;
    halves[0] = (ushort)found[THREAD];
    halves[2] = (ushort)(found[THREAD] >> 16);
  }
}
