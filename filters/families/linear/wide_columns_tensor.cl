// The second pass of a wide 8-bit Gaussian. The low and the high bytes of the first's results are multiplied apart.
// A warp gives 32 samples of 32 rows, and takes in 32 more rows in every step. Two warps lie side by side.
// It is the default on tensor cores where the window is too long for gaussian_tensor.cl.

// Word i of the result has byte i of each of the four.
FUNCTION void $transpose_bytes(uint a, uint b, uint c, uint d, uint* result) {
  UNROLL for (int pair = 0; pair < 2; ++pair) {
    const uint order = pair == 0 ? 0x5140 : 0x7362, upper = permute_bytes(a, b, order), lower = permute_bytes(c, d, order);
    result[2 * pair] = permute_bytes(upper, lower, 0x5410);
    result[2 * pair + 1] = permute_bytes(upper, lower, 0x7632);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int first = GROUP_X * 64, top = GROUP_Y * (THREADS / 2);
  const int across = (uint)THREAD / 32 % 2 * 32, down = (uint)THREAD / 64 * 32;
  const int quad = (uint)THREAD % 32 / 4, quad_lane = (uint)THREAD % 4;
  SHARED const uint* lines = shared + (down + quad_lane) * SRC_PITCH + across / 2 + quad * 2;
  int sums[2][8][4];
  UNROLL for (int i = 0; i < 64; ++i) sums[i / 32][i / 4 % 8][i % 4] = 0;
  NO_UNROLL for (int done = 0; done < $steps; done += CHUNK) {
    BARRIER();
    src_load_tile(shared, first, top - $anchor_y + done * 32);
    BARRIER();
    NO_UNROLL for (int step = 0; step < min(CHUNK, $steps - done); ++step) {
      uint band[2][4], planes[2][8];
      UNROLL for (int m = 0; m < 2; ++m) load_matrix(band[m], $bands, (done + step) * 2 + m);
      UNROLL for (int word = 0; word < 2; ++word) {
        uint rows[4][2];
        UNROLL for (int j = 0; j < 4; ++j) load_shared(rows[j], lines + (step * 32 + word * 16 + j * 4) * SRC_PITCH, 2);
        UNROLL for (int w = 0; w < 2; ++w) $transpose_bytes(rows[0][w], rows[1][w], rows[2][w], rows[3][w], planes[word] + w * 4);
      }
      UNROLL for (int i = 0; i < 16; ++i) multiply_bytes_32(sums[i % 2][i / 2], band[i % 2], planes[0][i / 2], planes[1][i / 2]);
    }
  }
  const int s = first + across + quad_lane * 8;
  if (s >= DST_WIDTH * DST_CHANNELS) return;
  UNROLL for (int line = 0; line < 4; ++line) {
    float samples[8];
    UNROLL for (int i = 0; i < 8; ++i) {
      const int place = line % 2 * 2 + i / 4;
      const float sum = fma((float)sums[line / 2][i % 4 * 2 + 1][place], 256.0f, (float)sums[line / 2][i % 4 * 2][place]);
      samples[i] = FINISH_SUM(1, fma(sum, $unit, $start));
    }
    const int y = top + down + line * 8 + quad;
    if (y < DST_HEIGHT) dst_store(s, y, samples);
  }
}
