// Blends the tables of the four nearest tiles, in OpenCV's order of operations.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel p) {
  const float u = (float)x * $per_column - 0.5f, v = (float)(y + $rows_above) * $per_row - 0.5f;
  const int column = (int)floor(u), row = (int)floor(v), level = small_to_int(p.x);
  const float right = u - int_to_small(column), down = v - int_to_small(row);
  const int west = clamp(column, 0, $across - 1), east = min(column + 1, $across - 1);
  const int north = clamp(row, 0, $down - 1) * $across, south = min(row + 1, $down - 1) * $across;
  const float upper = value_read(level, north + west).x * (1.0f - right) + value_read(level, north + east).x * right;
  const float lower = value_read(level, south + west).x * (1.0f - right) + value_read(level, south + east).x * right;
  return with_channel(p, 0, upper * (1.0f - down) + lower * down);
}
