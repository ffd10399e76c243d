// A 2D kernel on 8-bit images. Sixteen runs of 8 samples along one line make a matrix, and each row of the kernel makes
// two banded ones, of its weights' low and high bytes. A line is loaded once for all the output rows that it reaches.
// It is the default on tensor cores (sm_80 and later) for fixed weights that 16 bits hold well, unless `reproducible`.
#define $HEIGHT (THREADS / 32 / ACROSS * ROWS * TURNS)

FUNCTION void $sum_rows(CONTEXT_PARAMS, SHARED const uint* window, int low[ROWS][4], int high[ROWS][4]) {
  UNROLL for (int i = 0; i < ROWS * 4; ++i) low[i / 4][i % 4] = high[i / 4][i % 4] = 0;
  NO_UNROLL for (int step = 0; step < STEPS; ++step) {
    uint lines[ROWS + TAPS_Y - 1][4];
    UNROLL for (int line = 0; line < ROWS + TAPS_Y - 1; ++line) {
      UNROLL for (int i = 0; i < 4; ++i) lines[line][i] = window[line * SRC_PITCH + step * 8 + i * 2];
      const int tap = line - (ROWS - 1);
      if (tap < 0) continue;
      uint band[4];
      load_matrix(band, $bands, tap * STEPS + step);
      UNROLL for (int r = 0; r < ROWS; ++r) {
        multiply_by_signed_bytes(low[r], lines[tap + r], band[0], band[1]);
        multiply_by_signed_bytes(high[r], lines[tap + r], band[2], band[3]);
      }
    }
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int first = GROUP_X * ACROSS * 128, top = GROUP_Y * $HEIGHT, warp = (uint)THREAD / 32, lane = THREAD % 32;
  src_load_tile(shared, first - PAD, top - $anchor_y);
  BARRIER();
  const int strip = warp % ACROSS * 128;
  if (first + strip >= DST_WIDTH * DST_CHANNELS) return;
  SHARED uint* staged = shared + ($HEIGHT + TAPS_Y - 1) * SRC_PITCH + warp * ROWS * 32;
  NO_UNROLL for (int turn = 0; turn < TURNS; ++turn) {
    const int row = (warp / ACROSS * TURNS + turn) * ROWS;
    int low[ROWS][4], high[ROWS][4];
    $sum_rows(CONTEXT, shared + row * SRC_PITCH + (PAD - LEAD + strip) / 4 + lane, low, high);

    // Lane t of a quad has samples 2t, 2t + 1, 2t + 8 and 2t + 9 of the quad's sixteen.
    UNROLL for (int r = 0; r < ROWS; ++r) {
      float samples[4];
      UNROLL for (int i = 0; i < 4; ++i) samples[i] = fma((float)(high[r][i] * 256 + low[r][i]), $unit, $delta);
      staged[r * 32 + lane] = pack_word(U8, samples);
    }
    WARP_BARRIER();
    UNROLL for (int r = 0; r < ROWS; r += 4) {
      uint quad[4], words[4];
      load_shared(quad, staged + r * 32 + lane * 4, 4);
      UNROLL for (int w = 0; w < 4; ++w) words[w] = permute_bytes(quad[w % 2 * 2], quad[w % 2 * 2 + 1], w < 2 ? 0x5410 : 0x7632);
      const int s = first + strip + lane % 8 * 16, y = top + row + r + lane / 8;
      if (s < DST_WIDTH * DST_CHANNELS && y < DST_HEIGHT) dst_store_words(s, y, words);
    }
    WARP_BARRIER();
  }
}
