// The first ROWS channels come from the first COLUMNS. A further one is alpha.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  Pixel result = value;
  UNROLL for (int row = 0; row < ROWS; ++row) {
    float sum = $offset[row % OFFSETS];
    UNROLL for (int c = 0; c < COLUMNS; ++c) sum = fma($matrix[row * COLUMNS + c], channel(value, c), sum);
    result = with_channel(result, row, sum);
  }
  return result;
}
