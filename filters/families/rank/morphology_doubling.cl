// Any element. Each step doubles, in place, the stretch of pixels whose winner a sample of the tile holds; a run of the
// element then takes two taps at most. morphology_steps.hpp describes $steps.
// It is a GPU's default above 7x7, since a run costs the logarithm of its length.
#define $BATCH 4

FUNCTION uint $word(SHARED const uint* words, uint byte) {
  return SRC_DEPTH == F32 ? words[byte / 4] : word_at(words, byte);
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  SHARED uint* staged = shared + TILE_WORDS;
  LOAD_WINDOWS(shared, GROUP_Y * BLOCK_ROWS);
  uint best[THREAD_ROWS][2];
  UNROLL for (int y = 0; y < THREAD_ROWS; ++y) best[y][0] = best[y][1] = LOSER;
  BARRIER();

  NO_UNROLL for (int step = 0; step < $step_count; ++step) {
    const int words = $steps[4 * step], distance = $steps[4 * step + 1];
    // A batch reads only what lies ahead of those before it, so one barrier for each is enough.
    NO_UNROLL for (int batch = 0; batch < words; batch += $BATCH * THREADS) {
      uint doubled[$BATCH];
      UNROLL for (int turn = 0; turn < $BATCH; ++turn) {
        SHARED const uint* own = shared + min(batch + turn * THREADS + THREAD, words - 1);
        const uint ahead = $word(own, distance);
        uint keys[2];
        UNROLL for (int k = 0; k < KEYS; ++k) keys[k] = WINNER(key_of(SRC_DEPTH, *own, k), key_of(SRC_DEPTH, ahead, k));
        doubled[turn] = word_of(SRC_DEPTH, keys);
      }
      BARRIER();
      UNROLL for (int turn = 0; turn < $BATCH; ++turn) {
        if (batch + turn * THREADS + THREAD < words) shared[batch + turn * THREADS + THREAD] = doubled[turn];
      }
    }
    BARRIER();
    NO_UNROLL for (int tap = $steps[4 * step + 2]; tap < $steps[4 * step + 3]; ++tap) {
      const uint byte = $taps[tap];
      UNROLL for (int y = 0; y < THREAD_ROWS; ++y) {
        const uint word = $word(THREAD_COLUMN(shared, SRC_PITCH) + y * SRC_PITCH, byte);
        UNROLL for (int k = 0; k < KEYS; ++k) best[y][k] = WINNER(best[y][k], key_of(SRC_DEPTH, word, k));
      }
    }
  }
  UNROLL for (int y = 0; y < THREAD_ROWS; ++y) {
    THREAD_COLUMN(staged, STAGED_PITCH)[y * STAGED_PITCH] = word_of(SRC_DEPTH, best[y]);
  }
  BARRIER();
  STORE_BLOCK(staged, GROUP_Y * BLOCK_ROWS);
}
