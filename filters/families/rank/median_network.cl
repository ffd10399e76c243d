// The networks of median_sorting.cl on a tile.
// It is a GPU's default for their sizes at every depth: it has no branch, and needs no memory beyond its tile.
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
