FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const int left = $first_x[x], top = $first_y[y];
  Pixel sum = splat(0.0f), fine = sum;
  for (int j = 0; j < (TAPS ? TAPS : $taps_y); ++j) {
    Pixel across = splat(0.0f), fine_across = across;
    for (int i = 0; i < (TAPS ? TAPS : $taps_x); ++i) {
      const Pixel value = src_read(left + i, top + j);
      ADD_TAP(FIXED, Pixel, across, fine_across, TAP_AT(FIXED, $weights_x, DST_WIDTH, i, x), DST_WIDTH, value);
    }
    across = FINISH_TAPS(FIXED, across, fine_across);
    ADD_TAP(FIXED, Pixel, sum, fine, TAP_AT(FIXED, $weights_y, DST_HEIGHT, j, y), DST_HEIGHT, across);
  }
  return FINISH_TAPS(FIXED, sum, fine);
}
