// The first pass of a wide 8-bit Gaussian, as a product of banded matrices of bytes with rows, for any number of taps.
// A warp gives 32 samples of 64 rows in 16 bits, and takes in 32 more samples of each in every step.
// It is the default on tensor cores where the window is too long for gaussian_tensor.cl.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int first = GROUP_X * THREADS, top = GROUP_Y * 64;
  const int warp = (uint)THREAD / 32, quad = (uint)THREAD % 32 / 4, quad_lane = (uint)THREAD % 4;
  SHARED const uint* lines = shared + quad * SRC_PITCH + quad_lane * 2;
  int sums[8][2][4];
  UNROLL for (int i = 0; i < 64; ++i) sums[i / 8][i / 4 % 2][i % 4] = 0;
  // The source passes in chunks, each loaded while the one before is used. A warp takes the steps that lie in its window.
  const int reach = $steps + THREADS / 32 - 1;
  NO_UNROLL for (int done = -CHUNK; done < reach; done += CHUNK) {
    const int own = (uint)(done + CHUNK) / CHUNK % 2;
    finish_copies();
    BARRIER();
    if (done + CHUNK < reach) src_start_tile(shared + (1 - own) * 64 * SRC_PITCH, first - $lead + (done + CHUNK) * 32, top - $anchor_y);
    NO_UNROLL for (int step = max(done - warp, 0); step < min(done + CHUNK - warp, $steps); ++step) {
      uint band[2][4];
      UNROLL for (int m = 0; m < 2; ++m) load_matrix(band[m], $bands, step * 2 + m);
      UNROLL for (int r = 0; r < 8; ++r) {
        uint words[2];
        load_shared(words, lines + (own * 64 + r * 8) * SRC_PITCH + (step + warp - done) * 8, 2);
        UNROLL for (int m = 0; m < 2; ++m) multiply_bytes_32(sums[r][m], band[m], words[0], words[1]);
      }
    }
  }
  const int s = first + warp * 32 + quad * 4;
  if (s >= DST_WIDTH * DST_CHANNELS) return;
  UNROLL for (int line = 0; line < 16; ++line) {
    // Adding 2^23 leaves the rounded sum in a float's low bits.
    uint bits[4];
    UNROLL for (int i = 0; i < 4; ++i) bits[i] = as_uint(fma((float)sums[line / 2][i / 2][i % 2 * 2 + line % 2], $unit, 8388608.0f));
    const uint words[2] = {permute_bytes(bits[0], bits[1], 0x5410), permute_bytes(bits[2], bits[3], 0x5410)};
    const int y = top + line / 2 * 8 + quad_lane * 2 + line % 2;
    if (y < DST_HEIGHT) dst_store_words(s, y, words);
  }
}
