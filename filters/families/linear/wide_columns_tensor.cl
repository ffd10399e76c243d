// The second pass of a wide 8-bit Gaussian. The low and the high bytes of the first's results are multiplied apart.
// A warp gives 32 samples of 32 rows, and takes in 32 more rows in every step. ACROSS warps lie side by side.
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
  const int first = GROUP_X * ACROSS * 32, top = GROUP_Y * (THREADS / ACROSS);
  const int across = (uint)THREAD / 32 % ACROSS * 32, down = (uint)THREAD / 32 / ACROSS;
  const int quad = (uint)THREAD % 32 / 4, quad_lane = (uint)THREAD % 4;
  SHARED const uint* lines = shared + quad_lane * SRC_PITCH + across / 2 + quad * 2;
  int sums[2][8][4];
  UNROLL for (int i = 0; i < 64; ++i) sums[i / 32][i / 4 % 8][i % 4] = 0;
  // The source passes in chunks, each loaded while the one before is used. A warp takes the steps that lie in its window.
  const int reach = $steps + THREADS / 32 / ACROSS - 1;
  NO_UNROLL for (int done = -CHUNK; done < reach; done += CHUNK) {
    const int own = (uint)(done + CHUNK) / CHUNK % 2;
    finish_copies();
    BARRIER();
    if (done + CHUNK < reach) src_start_tile(shared + (1 - own) * CHUNK * 32 * SRC_PITCH, first, top - $anchor_y + (done + CHUNK) * 32);
    NO_UNROLL for (int step = max(done - down, 0); step < min(done + CHUNK - down, $steps); ++step) {
      SHARED const uint* window = lines + (own * CHUNK + step + down - done) * 32 * SRC_PITCH;
      uint band[2][4], planes[2][8];
      UNROLL for (int m = 0; m < 2; ++m) load_matrix(band[m], $bands, step * 2 + m);
      UNROLL for (int word = 0; word < 2; ++word) {
        uint rows[4][2];
        UNROLL for (int j = 0; j < 4; ++j) load_shared(rows[j], window + (word * 16 + j * 4) * SRC_PITCH, 2);
        UNROLL for (int w = 0; w < 2; ++w) $transpose_bytes(rows[0][w], rows[1][w], rows[2][w], rows[3][w], planes[word] + w * 4);
      }
      UNROLL for (int i = 0; i < 16; ++i) multiply_bytes_32(sums[i % 2][i / 2], band[i % 2], planes[0][i / 2], planes[1][i / 2]);
    }
  }
  BARRIER();
  UNROLL for (int line = 0; line < 4; ++line) {
    uint bits[8], words[2];
    UNROLL for (int i = 0; i < 8; ++i) {
      const int place = line % 2 * 2 + i / 4;
      const float sum = fma((float)sums[line / 2][i % 4 * 2 + 1][place], 256.0f, (float)sums[line / 2][i % 4 * 2][place]);
      bits[i] = as_uint(fma(sum, $unit, $start) + HALF_UP_OFFSET);
    }
    UNROLL for (int w = 0; w < 2; ++w) {
      words[w] = permute_bytes(permute_bytes(bits[4 * w], bits[4 * w + 1], 0x40), permute_bytes(bits[4 * w + 2], bits[4 * w + 3], 0x40), 0x5410);
    }
    store_shared(words, shared + (down * 32 + line * 8 + quad) * STAGED_PITCH + across / 4 + quad_lane * 2, 2);
  }
  BARRIER();
  dst_store_block(shared, STAGED_PITCH, first, top, ACROSS * 32, THREADS / ACROSS);
}
