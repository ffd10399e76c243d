FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const int column = $columns[x], row = $rows[y];
  return BOXED && (column | row) < 0 ? splat(0.0f) : src_read(column, row);
}
