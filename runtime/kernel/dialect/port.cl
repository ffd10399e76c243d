// A stage's view of one input: `read` inside it, `at` anywhere.
FUNCTION Pixel $read(CONTEXT_PARAMS, int x, int y) { return $$read(CONTEXT, x, y); }

FUNCTION int $column_index(CONTEXT_PARAMS, int x) { return border_index($BORDER, x + $LEFT, $$WIDTH + $LEFT + $RIGHT) - $LEFT; }
FUNCTION int $row_index(CONTEXT_PARAMS, int y) { return border_index($BORDER, y + $TOP, $$HEIGHT + $TOP + $BOTTOM) - $TOP; }

FUNCTION Pixel $at(CONTEXT_PARAMS, int x, int y) {
  const int column = $column_index(CONTEXT, x), row = $row_index(CONTEXT, y);
  const Pixel inside = $$read(CONTEXT, column, row);
#if $BORDER == BORDER_CONSTANT
  if (column != x || row != y) return holding($$DEPTH, PIXEL_OF($fill));
#endif
  return inside;
}
