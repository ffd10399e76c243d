// An element of up to 7x7. UPPER_ROWS holds 7 bits for each of its first four rows, and LOWER_ROWS for the rest.
// Rows that are alike are worked out once.
// It is a GPU's default for these sizes, where the element is baked in and all the work stays in registers.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  SHARED uint* staged = shared + TILE_WORDS;
  LOAD_WINDOWS(shared, GROUP_Y * BLOCK_ROWS);
  BARRIER();

  uint best[THREAD_ROWS][2];
  UNROLL for (int y = 0; y < THREAD_ROWS; ++y) best[y][0] = best[y][1] = LOSER;
  UNROLL for (int row = 0; row < THREAD_ROWS + WINDOW_HEIGHT - 1; ++row) {
    UNROLL for (int k = 0; k < KEYS; ++k) {
      uint taps[WINDOW_WIDTH];
      UNROLL for (int i = 0; i < WINDOW_WIDTH; ++i) taps[i] = TAP(shared, row, i, k);
      UNROLL for (int j = 0; j < WINDOW_HEIGHT; ++j) {
        const uint members = (j < 4 ? UPPER_ROWS : LOWER_ROWS) >> j % 4 * 7 & 127;
        if (row - j < 0 || row - j >= THREAD_ROWS || members == 0) continue;
        uint winner = 0;
        UNROLL for (int i = 0; i < WINDOW_WIDTH; ++i) {
          if (members >> i & 1) winner = members % (1 << i) == 0 ? taps[i] : WINNER(winner, taps[i]);
        }
        best[row - j][k] = WINNER(best[row - j][k], winner);
      }
    }
  }
  UNROLL for (int y = 0; y < THREAD_ROWS; ++y) {
    THREAD_COLUMN(staged, STAGED_PITCH)[y * STAGED_PITCH] = word_of(SRC_DEPTH, best[y]);
  }
  BARRIER();
  STORE_BLOCK(staged, GROUP_Y * BLOCK_ROWS);
}
