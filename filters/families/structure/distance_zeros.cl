// A word has a bit for each of 32 pixels of a column, which is set where that is 0.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * THREADS + THREAD, top = GROUP_Y * 32;
  if (x >= DST_WIDTH || GROUP_Y >= DST_HEIGHT) return;
  uint bits = 0;
  UNROLL for (int i = 0; i < 32; ++i) bits |= (uint)(numbers_in(SRC_DEPTH, src_read(x, min(top + i, SRC_HEIGHT - 1))).x == 0.0f) << i;
  dst_write(x, GROUP_Y, whole_pixel(bits));
}
