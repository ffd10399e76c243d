// The general variant on a CPU: one thread walks along the rows of a block, in loops that the compiler can vectorise.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = GROUP_X * BLOCK_WIDTH, right = left + min(BLOCK_WIDTH, DST_WIDTH - left);
  const int top = GROUP_Y * BLOCK_HEIGHT, bottom = top + min(BLOCK_HEIGHT, DST_HEIGHT - top);
  NO_UNROLL for (int y = top; y < bottom; ++y) {
    NO_UNROLL for (int x = left; x < right; ++x) dst_write(x, y, src_read(x, y));
  }
}
