// Medians up to 7x7 by sorting networks. A window's rows are sorted, once for all the windows that hold them, then its
// columns, and then the antidiagonals near its middle. A few of their keys then settle the median, as trying every
// such window of two values shows. The compiler drops the comparisons that those keys do not need.
// The keys are the vectors of rank_lanes.cl if that comes first, and otherwise the words of rank_keys.cl.
#define $SIZE WINDOW_WIDTH
#ifdef $KEY_LANES
#define $MIN(a, b) $lesser(a, b)
#define $MAX(a, b) $greater(a, b)
#else
typedef uint $Keys;
#define $MIN(a, b) least(SRC_DEPTH, a, b)
#define $MAX(a, b) greatest(SRC_DEPTH, a, b)
#endif

FUNCTION void $order($Keys* keys, int i, int j) {
  const $Keys low = $MIN(keys[i], keys[j]);
  keys[j] = $MAX(keys[i], keys[j]);
  keys[i] = low;
}

// For 2 to 7 keys. The last of an odd count is merged in last, so two calls that differ only in it share the rest.
FUNCTION void $sort($Keys* keys, int count) {
  if (count < 6) $order(keys, 0, 1);
  if (count / 2 == 2) $order(keys, 2, 3), $order(keys, 0, 2), $order(keys, 1, 3), $order(keys, 1, 2);
  if (count / 2 == 3) {
    $order(keys, 0, 5), $order(keys, 1, 3), $order(keys, 2, 4), $order(keys, 1, 2), $order(keys, 3, 4);
    $order(keys, 0, 3), $order(keys, 2, 5), $order(keys, 0, 1), $order(keys, 2, 3), $order(keys, 4, 5);
    $order(keys, 1, 2), $order(keys, 3, 4);
  }
  if (count % 2 == 0) return;
  const $Keys last = keys[count - 1];
  UNROLL for (int i = count - 1; i > 0; --i) keys[i] = $MAX(keys[i - 1], i == count - 1 ? last : $MIN(keys[i], last));
  keys[0] = $MIN(keys[0], last);
}

// The keys of sorted columns whose two indices add up to `sum`, in order.
FUNCTION void $antidiagonal(const $Keys* columns, int sum, $Keys* keys) {
  const int first = sum < $SIZE ? 0 : sum - $SIZE + 1, count = sum < $SIZE ? sum + 1 : $SIZE - first;
  UNROLL for (int i = 0; i < count; ++i) keys[i] = columns[(first + i) * $SIZE + sum - first - i];
  $sort(keys, count);
}

// `rows` holds the sorted rows of the window, one after another. The row that it does not share with its partner, the
// window below an even one or above an odd one, is merged last.
FUNCTION $Keys $median(const $Keys* rows, bool even) {
  $Keys columns[$SIZE * $SIZE], c[$SIZE];
  UNROLL for (int i = 0; i < $SIZE; ++i) {
    UNROLL for (int j = 0; j < $SIZE; ++j) columns[i * $SIZE + j] = rows[(j + even) % $SIZE * $SIZE + i];
    $sort(columns + i * $SIZE, $SIZE);
  }
  $antidiagonal(columns, $SIZE - 1, c);
#if $SIZE == 3
  return c[1];
#else
  $Keys b[$SIZE], d[$SIZE];
  $antidiagonal(columns, $SIZE - 2, b), $antidiagonal(columns, $SIZE, d);
#endif
#if $SIZE == 5
  return $MAX($MIN(b[3], d[0]), $MIN($MAX(b[3], d[0]), c[2]));
#elif $SIZE == 7
  $Keys a[$SIZE], e[$SIZE];
  $antidiagonal(columns, 4, a), $antidiagonal(columns, 8, e);
  const $Keys with_c3 = $MAX(c[3], $MIN($MIN(e[0], b[5]), $MIN($MAX(b[4], d[0]), $MAX(a[4], d[1]))));
  const $Keys others = $MIN($MAX($MAX(b[5], c[2]), d[0]), $MAX($MAX(a[4], b[3]), e[0]));
  return $MIN($MIN($MIN(d[2], c[4]), $MAX(b[4], d[1])), $MIN(with_c3, others));
#endif
}
