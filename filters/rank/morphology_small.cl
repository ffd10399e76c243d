// An element whose bits, row by row, fit in ELEMENT. Rows of it that are alike are worked out once.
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
        const uint members = ELEMENT >> j * WINDOW_WIDTH & ((1 << WINDOW_WIDTH) - 1);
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
