// A weighted sum over its weights' total, such that an integer's halves round up when it is stored.
FUNCTION float pyramid_mean(int depth, float sum, float total) {
  if (IS_FLOAT(depth)) return sum * (1.0f / total);
  return depth == U8 ? fma(sum, 1.0f / total, 0.5f / total) : floor(fma(sum, 1.0f / total, 0.5f));
}

FUNCTION float binomial_sum(float a, float b, float c, float d, float e) { return fma(b + d, 4.0f, fma(c, 6.0f, a + e)); }

// Doubling: the sum at `own`, or halfway to `after`. The weights add up to 8.
FUNCTION float doubled_sum(bool halfway, float before, float own, float after) {
  return halfway ? (own + after) * 4.0f : fma(own, 6.0f, before + after);
}
