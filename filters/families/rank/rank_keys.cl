// Samples as keys, which one instruction compares. A key is a float, or two integers in its halves. An 8-bit sample is
// the upper byte of its half, and whatever lies below it only breaks ties, so bytes need no unpacking.
#define KEYS_PER_WORD(depth) ((depth) == U8 || (depth) == F16 || (depth) == BF16 ? 2 : 1)

#if CUDA
FUNCTION uint least_halves(uint a, uint b) { return __vminu2(a, b); }
FUNCTION uint greatest_halves(uint a, uint b) { return __vmaxu2(a, b); }
#else
FUNCTION uint least_halves(uint a, uint b) { return min(a & 65535, b & 65535) | (min(a, b) & 0xffff0000); }
FUNCTION uint greatest_halves(uint a, uint b) { return max(a & 65535, b & 65535) | (max(a, b) & 0xffff0000); }
#endif

// Both pass over a NaN.
FUNCTION uint least(int depth, uint a, uint b) {
  return IS_FLOAT(depth) ? as_uint(fmin(as_float(a), as_float(b))) : least_halves(a, b);
}
FUNCTION uint greatest(int depth, uint a, uint b) {
  return IS_FLOAT(depth) ? as_uint(fmax(as_float(a), as_float(b))) : greatest_halves(a, b);
}

FUNCTION uint key_of(int depth, uint word, int k) {
  if (depth == U8) return k == 0 ? word << 8 : word;
  if (depth == F16 || depth == BF16) return as_uint(from_bits(depth, word >> 16 * k & 65535));
  return depth == S16 ? word ^ 0x80008000 : word;
}

FUNCTION uint word_of(int depth, const uint* keys) {
  if (depth == U8) return permute_bytes(keys[0], keys[1], 0x7351);
  if (depth == F16 || depth == BF16) return to_bits(depth, as_float(keys[0])) | to_bits(depth, as_float(keys[1])) << 16;
  return key_of(depth, keys[0], 0);
}

// The word that starts at any byte of a tile.
FUNCTION uint word_at(SHARED const uint* words, uint byte) {
  return byte % 4 == 0 ? words[byte / 4] : shift_pair(words[byte / 4], words[byte / 4 + 1], byte % 4 * 8);
}

// For a constant `byte`. Neighbouring windows of bytes then share their keys.
FUNCTION uint key_at(int depth, SHARED const uint* words, int byte, int k) {
  if (depth != U8) return key_of(depth, word_at(words, byte), k);
  return (byte + k) % 4 == 0 ? words[(byte + k) / 4] << 8 : word_at(words, byte + k - 1);
}

// Each thread takes a column of words, THREAD_ROWS high.
#define KEYS KEYS_PER_WORD(SRC_DEPTH)
#define THREAD_ROWS (BLOCK_ROWS * STAGED_PITCH / THREADS)
#define THREAD_COLUMN(words, pitch) \
  ((words) + (uint)THREAD / STAGED_PITCH * THREAD_ROWS * (pitch) + (uint)THREAD % STAGED_PITCH)
// Key `k` of the pixels `i` to the right of the thread's own, in a row of its column.
#define TAP(tile, row, i, k)                                             \
  key_at(SRC_DEPTH, THREAD_COLUMN(tile, SRC_PITCH) + (row) * SRC_PITCH, \
         (SKEW + (i) * SRC_CHANNELS) * SAMPLE_BYTES(SRC_DEPTH), k)

// For morphology: what wins, and the key that never does.
#define WINNER(a, b) (DILATE ? greatest(SRC_DEPTH, a, b) : least(SRC_DEPTH, a, b))
#define LOSER (IS_FLOAT(SRC_DEPTH) ? as_uint(DILATE ? -INFINITY : INFINITY) : DILATE ? 0 : 0xffffffff)
