FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel sum = splat(0.0f);
  NO_UNROLL for (int j = 0; j < WINDOW_HEIGHT; ++j) {
    Pixel row = splat(0.0f);
    for (int i = 0; i < WINDOW_WIDTH; ++i) row += src_at(x + i - ANCHOR_X, y + j - ANCHOR_Y);
    sum += row;
  }
  return sum * $scale;
}
