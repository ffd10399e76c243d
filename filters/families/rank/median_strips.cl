// For CPU devices: one thread walks down a strip with a ring of lines, and finds a vector of medians at a time. After
// median_sorting.cl, the ring holds each line's windows in order. Otherwise it settles the medians bit by bit, by counting.
// It is a CPU's default until the window's area makes that dearer than the variants whose work follows its side.
#ifdef $SIZE
#define $SORTS 1
#else
#define $SORTS 0
#define $SIZE WINDOW_WIDTH
#endif
#define $PLANES ($SORTS ? $SIZE : 1)
typedef short __attribute__((ext_vector_type($KEY_LANES))) $Counts;

// The greatest key that at most half of the window lies below.
FUNCTION $Keys $median_by_bits(const $Key* lines) {
  $Keys median = $LOWEST_KEY;
  NO_UNROLL for (int bit = $KEY_BITS - 1; bit >= 0; --bit) {
    const $Keys pivot = median ^ ($Key)(1u << bit);
    $Counts below = 0;
    NO_UNROLL for (int j = 0; j < $SIZE; ++j) {
      $Keys in_line = 0;
      UNROLL for (int i = 0; i < $SIZE; ++i) in_line -= $KEYS_AT(lines + j * $LINE + i * SRC_CHANNELS) < pivot;
      below += CONVERT(in_line, $Counts);
    }
    median = CONVERT(below > (short)($SIZE * $SIZE / 2), $Keys) ? median : pivot;
  }
  return median;
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * STRIP_WIDTH, top = GROUP_Y * STRIP_ROWS;
  if (top >= DST_HEIGHT) return;
  const int count = min(STRIP_WIDTH, DST_WIDTH - x), rows = min(STRIP_ROWS, DST_HEIGHT - top);
  // The order of a window's lines does not matter.
  $Key ring[$SIZE * $PLANES * $LINE] __attribute__((aligned(32))), line[$LINE] __attribute__((aligned(32)));
  NO_UNROLL for (int row = 0; row < rows + $SIZE - 1; ++row) {
    $Key* newest = ring + row % $SIZE * $PLANES * $LINE;
    $load_keys(CONTEXT, $SORTS ? line : newest, x - ANCHOR_X, count + $SIZE - 1, top + row - ANCHOR_Y, INFINITY);
#if $SORTS
    $EACH(count) {
      $Keys keys[$SIZE];
      UNROLL for (int i = 0; i < $SIZE; ++i) keys[i] = $KEYS_AT(line + s + i * SRC_CHANNELS);
      $sort(keys, $SIZE);
      UNROLL for (int i = 0; i < $SIZE; ++i) $KEYS_AT(newest + i * $LINE + s) = keys[i];
    }
#endif
    if (row < $SIZE - 1) continue;
    $EACH(count) {
#if $SORTS
      $Keys window[$SIZE * $SIZE];
      UNROLL for (int i = 0; i < $SIZE * $SIZE; ++i) window[i] = $KEYS_AT(ring + i * $LINE + s);
      $KEYS_AT(line + s) = $median(window, false);
#else
      $KEYS_AT(line + s) = $median_by_bits(ring + s);
#endif
    }
    $store_keys(CONTEXT, line, x, count, top + row - ($SIZE - 1));
  }
}
