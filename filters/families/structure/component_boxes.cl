// A thread turns one label's sums into its box and its area.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int label = GROUP_X * THREADS + THREAD;
  if (label >= SRC_WIDTH) return;
  const int left = ~whole_in(src_read(label, NOT_LEFT)), top = ~whole_in(src_read(label, NOT_TOP));
  const int box[5] = {left, top, whole_in(src_read(label, RIGHT_END)) - left, whole_in(src_read(label, BOTTOM_END)) - top,
                      whole_in(src_read(label, AREA))};
  UNROLL for (int i = 0; i < 5; ++i) dst_write(i, label, whole_pixel(box[4] > 0 ? box[i] : 0));
}
