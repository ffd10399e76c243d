// Medians of 3x3 and 5x5 by sorting networks. A window's rows are sorted, once for all the windows that hold them, and
// then its columns. The median is then the middle one of three: the greatest key just above the antidiagonal, the
// middle one on it, and the least just below it. The compiler drops the comparisons that none of these needs.
#define $SIZE WINDOW_WIDTH

FUNCTION void $order(uint* keys, int i, int j) {
  const uint low = least(SRC_DEPTH, keys[i], keys[j]);
  keys[j] = greatest(SRC_DEPTH, keys[i], keys[j]);
  keys[i] = low;
}

// The last key is merged in last, so two calls that differ only in it share the rest of their work.
FUNCTION void $sort(uint* keys) {
  $order(keys, 0, 1);
#if $SIZE == 5
  $order(keys, 2, 3), $order(keys, 0, 2), $order(keys, 1, 3), $order(keys, 1, 2);
#endif
  const uint last = keys[$SIZE - 1];
  keys[$SIZE - 1] = greatest(SRC_DEPTH, keys[$SIZE - 2], last);
  UNROLL for (int i = $SIZE - 2; i > 0; --i) {
    keys[i] = greatest(SRC_DEPTH, keys[i - 1], least(SRC_DEPTH, keys[i], last));
  }
  keys[0] = least(SRC_DEPTH, keys[0], last);
}

FUNCTION uint $middle(uint a, uint b, uint c) {
  return greatest(SRC_DEPTH, least(SRC_DEPTH, a, b), least(SRC_DEPTH, greatest(SRC_DEPTH, a, b), c));
}

// `rows` holds the sorted rows of the window, one after another. The row that it does not share with its partner, the
// window below an even one or above an odd one, is merged last.
FUNCTION uint $median(const uint* rows, bool even) {
  uint columns[$SIZE][$SIZE], diagonal[$SIZE];
  UNROLL for (int i = 0; i < $SIZE; ++i) {
    UNROLL for (int j = 0; j < $SIZE; ++j) columns[i][j] = rows[(j + even) % $SIZE * $SIZE + i];
    $sort(columns[i]);
    diagonal[i] = columns[i][$SIZE - 1 - i];
  }
#if $SIZE == 3
  return $middle(diagonal[0], diagonal[1], diagonal[2]);
#else
  uint above = columns[0][3], below = columns[1][4];
  UNROLL for (int i = 1; i < 4; ++i) {
    above = greatest(SRC_DEPTH, above, columns[i][3 - i]);
    below = least(SRC_DEPTH, below, columns[i + 1][4 - i]);
  }
  $sort(diagonal);
  return $middle(above, diagonal[2], below);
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
        rows[k][row * $SIZE + i] = SRC_DEPTH >= F16 ? least(SRC_DEPTH, key, as_uint(INFINITY)) : key;
      }
      $sort(rows[k] + row * $SIZE);
      if (y >= 0) medians[k] = $median(rows[k] + y * $SIZE, y % 2 == 0);
    }
    if (y >= 0) THREAD_COLUMN(staged, STAGED_PITCH)[y * STAGED_PITCH] = word_of(SRC_DEPTH, medians);
  }
  BARRIER();
  STORE_BLOCK(staged, GROUP_Y * BLOCK_ROWS);
}
