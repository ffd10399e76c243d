// Medians up to 7x7 by sorting networks. A window's rows are sorted, once for all the windows that hold them, then its
// columns, and then the antidiagonals near its middle. A few of their keys then settle the median, as trying every
// such window of two values shows. The compiler drops the comparisons that those keys do not need.
// It is the default for these sizes at every depth: it has no branch, and needs no memory beyond its tile.
#define $SIZE WINDOW_WIDTH
#define $MIN(a, b) least(SRC_DEPTH, a, b)
#define $MAX(a, b) greatest(SRC_DEPTH, a, b)

FUNCTION void $order(uint* keys, int i, int j) {
  const uint low = $MIN(keys[i], keys[j]);
  keys[j] = $MAX(keys[i], keys[j]);
  keys[i] = low;
}

// For 2 to 7 keys. The last of an odd count is merged in last, so two calls that differ only in it share the rest.
FUNCTION void $sort(uint* keys, int count) {
  if (count < 6) $order(keys, 0, 1);
  if (count / 2 == 2) $order(keys, 2, 3), $order(keys, 0, 2), $order(keys, 1, 3), $order(keys, 1, 2);
  if (count / 2 == 3) {
    $order(keys, 0, 5), $order(keys, 1, 3), $order(keys, 2, 4), $order(keys, 1, 2), $order(keys, 3, 4);
    $order(keys, 0, 3), $order(keys, 2, 5), $order(keys, 0, 1), $order(keys, 2, 3), $order(keys, 4, 5);
    $order(keys, 1, 2), $order(keys, 3, 4);
  }
  if (count % 2 == 0) return;
  const uint last = keys[count - 1];
  UNROLL for (int i = count - 1; i > 0; --i) keys[i] = $MAX(keys[i - 1], i == count - 1 ? last : $MIN(keys[i], last));
  keys[0] = $MIN(keys[0], last);
}

// The keys of sorted columns whose two indices add up to `sum`, in order.
FUNCTION void $antidiagonal(const uint* columns, int sum, uint* keys) {
  const int first = sum < $SIZE ? 0 : sum - $SIZE + 1, count = sum < $SIZE ? sum + 1 : $SIZE - first;
  UNROLL for (int i = 0; i < count; ++i) keys[i] = columns[(first + i) * $SIZE + sum - first - i];
  $sort(keys, count);
}

// `rows` holds the sorted rows of the window, one after another. The row that it does not share with its partner, the
// window below an even one or above an odd one, is merged last.
FUNCTION uint $median(const uint* rows, bool even) {
  uint columns[$SIZE * $SIZE], c[$SIZE];
  UNROLL for (int i = 0; i < $SIZE; ++i) {
    UNROLL for (int j = 0; j < $SIZE; ++j) columns[i * $SIZE + j] = rows[(j + even) % $SIZE * $SIZE + i];
    $sort(columns + i * $SIZE, $SIZE);
  }
  $antidiagonal(columns, $SIZE - 1, c);
#if $SIZE == 3
  return c[1];
#else
  uint b[$SIZE], d[$SIZE];
  $antidiagonal(columns, $SIZE - 2, b), $antidiagonal(columns, $SIZE, d);
#endif
#if $SIZE == 5
  return $MAX($MIN(b[3], d[0]), $MIN($MAX(b[3], d[0]), c[2]));
#elif $SIZE == 7
  uint a[$SIZE], e[$SIZE];
  $antidiagonal(columns, 4, a), $antidiagonal(columns, 8, e);
  const uint with_c3 = $MAX(c[3], $MIN($MIN(e[0], b[5]), $MIN($MAX(b[4], d[0]), $MAX(a[4], d[1]))));
  const uint others = $MIN($MAX($MAX(b[5], c[2]), d[0]), $MAX($MAX(a[4], b[3]), e[0]));
  return $MIN($MIN($MIN(d[2], c[4]), $MAX(b[4], d[1])), $MIN(with_c3, others));
#endif
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  SHARED uint* staged = shared + TILE_WORDS;
  LOAD_WINDOWS(shared, GROUP_Y * BLOCK_ROWS);
  BARRIER();

  uint rows[KEYS][(THREAD_ROWS + $SIZE - 1) * $SIZE];
  UNROLL for (int row = 0; row < THREAD_ROWS + $SIZE - 1; ++row) {
    const int y = row - ($SIZE - 1);
    uint medians[2];
    UNROLL for (int k = 0; k < KEYS; ++k) {
      UNROLL for (int i = 0; i < $SIZE; ++i) {
        const uint key = TAP(shared, row, i, k);
        rows[k][row * $SIZE + i] = IS_FLOAT(SRC_DEPTH) ? $MIN(key, as_uint(INFINITY)) : key;
      }
      $sort(rows[k] + row * $SIZE, $SIZE);
      if (y >= 0) medians[k] = $median(rows[k] + y * $SIZE, y % 2 == 0);
    }
    if (y >= 0) THREAD_COLUMN(staged, STAGED_PITCH)[y * STAGED_PITCH] = word_of(SRC_DEPTH, medians);
  }
  BARRIER();
  STORE_BLOCK(staged, GROUP_Y * BLOCK_ROWS);
}
