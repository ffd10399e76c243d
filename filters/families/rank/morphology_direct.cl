// $runs holds x, y and a length for each run of the element.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel best = splat(DILATE ? -INFINITY : INFINITY);
  NO_UNROLL for (GLOBAL const int* run = $runs; run < $runs + 3 * $run_count; run += 3) {
    NO_UNROLL for (int i = 0; i < run[2]; ++i) {
      const Pixel tap = src_at(x + run[0] + i - ANCHOR_X, y + run[1] - ANCHOR_Y);
      best = DILATE ? fmax(best, tap) : fmin(best, tap);
    }
  }
  return best;
}
