// The general form, and what all float variants share. TAPS is the number of taps on both axes, or 0. Unless FITTED,
// only the tables know more, and the source may have fewer pixels than TAPS.
#if FITTED
#define $TAPS_X (TAPS ? TAPS : $taps_x)
#define $TAPS_Y (TAPS ? TAPS : $taps_y)
#define $SUMS (FIXED ? FIXED_SUMS : COMPENSATED ? COMPENSATED_SUMS : PLAIN_SUMS)
#else
#define $TAPS_X (TAPS ? TAPS : $taps[0])
#define $TAPS_Y (TAPS ? TAPS : $taps[1])
#define $SUMS (FIXED ? FIXED_SUMS : COMPENSATED && $TAPS_X + $TAPS_Y > MANY_TAPS ? COMPENSATED_SUMS : PLAIN_SUMS)
#endif
// Pillow shrinks a very tall image down its columns first, which shows where it rounds in between.
#if MAY_BE_TALL
#define $IS_TALL $tall
#else
#define $IS_TALL 0
#endif

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const bool tall = $IS_TALL;
  const int left = $first_x[x], top = $first_y[y];
  GLOBAL const float *inner = tall ? $weights_y + y : $weights_x + x, *outer = tall ? $weights_x + x : $weights_y + y;
  const int inner_stride = tall ? DST_HEIGHT : DST_WIDTH, outer_stride = tall ? DST_WIDTH : DST_HEIGHT;
  Pixel sum = splat(0.0f), fine = sum;
  for (int j = 0; j < (tall ? $TAPS_X : $TAPS_Y); ++j) {
    Pixel line = splat(0.0f), fine_line = line;
    for (int i = 0; i < (tall ? $TAPS_Y : $TAPS_X); ++i) {
      const int column = left + (tall ? j : i), row = top + (tall ? i : j);
      const Pixel value = TAPS && !FITTED ? src_read(min(column, SRC_WIDTH - 1), min(row, SRC_HEIGHT - 1)) : src_read(column, row);
      ADD_TAP($SUMS, Pixel, line, fine_line, TAP_AT(FIXED, inner, inner_stride, i, 0), inner_stride, value);
    }
    line = FINISH_TAPS(FIXED, line, fine_line);
    ADD_TAP($SUMS, Pixel, sum, fine, TAP_AT(FIXED, outer, outer_stride, j, 0), outer_stride, line);
  }
  return FINISH_TAPS(FIXED, sum, fine);
}

#ifdef dst_write
// For the rare sizes that a variant cannot take.
FUNCTION void $resize_plainly(CONTEXT_PARAMS, int left, int top, int width, int height) {
  NO_UNROLL for (int i = THREAD; i < width * height; i += THREADS) {
    const int x = left + i % width, y = top + i / width;
    if (x < DST_WIDTH && y < DST_HEIGHT) dst_write(x, y, $pixel(CONTEXT, x, y));
  }
}
#endif
