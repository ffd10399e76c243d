// A thread makes half a word.
FUNCTION uint $is_set(float v) { return SRC_DEPTH == S32 ? as_uint(v) != 0 : v != 0.0f; }

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int piece = GROUP_X * 32 + THREAD % 32, x = piece * 16, y = GROUP_Y * 8 + THREAD / 32;
  if (piece >= 2 * DST_WIDTH || y >= DST_HEIGHT) return;
  uint bits = 0;
  if (x + 16 <= SRC_WIDTH) {
    uint words[SRC_WORDS];
    src_load(x, y, words);
    UNROLL for (int i = 0; i < 16; ++i) bits |= $is_set(unpack(SRC_DEPTH, words, i)) << i;
  } else {
    NO_UNROLL for (int i = 0; x + i < SRC_WIDTH; ++i) bits |= $is_set(src_read(x + i, y).x) << i;
  }
  ((GLOBAL ushort*)dst_row(y))[piece] = (ushort)bits;
}
