// Each group joins its share of the pixels into one, by the user's `$pixel`.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  SHARED Pixel* each = (SHARED Pixel*)shared;
  const uint count = IN0_WIDTH * IN0_HEIGHT, first = GROUP_X * THREADS, width = IN0_WIDTH;
  const int busy = (int)min(count - first, (uint)THREADS);
  if (THREAD < busy) {
    uint i = first + THREAD;
    Pixel joined = in0_read(i % width, i / width);
    while ((i += DST_WIDTH * THREADS) < count) joined = $pixel(CONTEXT, 0, 0, joined, in0_read(i % width, i / width));
    each[THREAD] = joined;
  }
  for (int step = THREADS / 2; step > 0; step /= 2) {
    BARRIER();
    if (THREAD < step && THREAD + step < busy) each[THREAD] = $pixel(CONTEXT, 0, 0, each[THREAD], each[THREAD + step]);
  }
  if (THREAD == 0) dst_write(GROUP_X, 0, each[0]);
}
