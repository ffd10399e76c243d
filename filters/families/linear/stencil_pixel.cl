FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel sum = splat($start);
  for (int j = 0; j < $taps_y; ++j) {
    Pixel across = SEPARABLE ? splat(0.0f) : sum;
    for (int i = 0; i < $taps_x; ++i) {
      across = add_weighted(across, $x[SEPARABLE ? i : j * $taps_x + i], src_at(x + i - $anchor_x, y + j - $anchor_y));
    }
#if SEPARABLE
    sum = add_weighted(sum, $y[j], across);
#else
    sum = across;
#endif
  }
  return FINISH_SUM(HALF_UP, sum);
}
