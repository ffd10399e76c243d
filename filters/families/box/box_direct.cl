FUNCTION Pixel $row_sum(CONTEXT_PARAMS, int x, int y) {
  Pixel sum = splat(0.0f);
  NO_UNROLL for (int first = 0; first < WINDOW_WIDTH; first += PARTIAL_TERMS) {
    Pixel partial = splat(0.0f);
    NO_UNROLL for (int i = first; i < min(first + PARTIAL_TERMS, WINDOW_WIDTH); ++i) partial += src_at(x + i, y);
    sum += partial;
  }
  return sum;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel sum = splat(0.0f);
  NO_UNROLL for (int first = 0; first < WINDOW_HEIGHT; first += PARTIAL_TERMS) {
    Pixel partial = splat(0.0f);
    NO_UNROLL for (int j = first; j < min(first + PARTIAL_TERMS, WINDOW_HEIGHT); ++j) {
      partial += $row_sum(CONTEXT, x - ANCHOR_X, y + j - ANCHOR_Y);
    }
    sum += partial;
  }
  return sum * $scale;
}
