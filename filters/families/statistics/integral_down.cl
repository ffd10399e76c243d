// Turns each band's sums into those of the bands above it. Sixteen threads share a column.
#define $AT(y) ((GLOBAL Sum*)dst_row(y))[x]

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * 16 + THREAD % 16, share = DIVIDE_UP(DST_HEIGHT, 16);
  const int first = THREAD / 16 * share, end = x < DST_WIDTH ? min(first + share, DST_HEIGHT) : 0;
  Sum sum = 0;
  for (int y = first; y < end; y += 8) {
    Sum bands[8];
    UNROLL for (int i = 0; i < 8; ++i) bands[i] = $AT(min(y + i, end - 1));
    UNROLL for (int i = 0; i < 8; ++i) sum += y + i < end ? bands[i] : 0;
  }
  ((SHARED Sum*)shared)[THREAD] = sum;
  BARRIER();
  sum = 0;
  for (int other = THREAD % 16; other < THREAD; other += 16) sum += ((SHARED Sum*)shared)[other];
  for (int y = first; y < end; y += 8) {
    Sum bands[8];
    UNROLL for (int i = 0; i < 8; ++i) bands[i] = $AT(min(y + i, end - 1));
    UNROLL for (int i = 0; i < 8; ++i) {
      if (y + i < end) $AT(y + i) = sum;
      sum += bands[i];
    }
  }
}
