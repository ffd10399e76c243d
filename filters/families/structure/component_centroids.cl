// A thread divides one label's sums of x and y by its area.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int label = GROUP_X * THREADS + THREAD;
  if (label >= SRC_WIDTH) return;
  NEW_COLUMN(column);
  UNROLL for (int c = 0; c < 2; ++c) {
    const long sum = whole_in(src_read(label, WIDE_X + 2 * c + 1)) * 0x100000000L + as_uint(src_read(label, WIDE_X + 2 * c).x);
    put_real(column, c, (Real)sum / (Real)whole_in(src_read(label, AREA)));
  }
  WRITE_COLUMN(label, column);
}
