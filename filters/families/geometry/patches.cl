// Row `y` of the result is patch `y` of the input, in reading order.
#define $ACROSS ((uint)SRC_WIDTH / PATCH_WIDTH)

FUNCTION bool $shift(CONTEXT_PARAMS, int* x, int* y, int count) {
  const uint column = (uint)*x % PATCH_WIDTH, row = (uint)*x / PATCH_WIDTH, patch = *y;
  *x = patch % $ACROSS * PATCH_WIDTH + column;
  *y = patch / $ACROSS * PATCH_HEIGHT + row;
  return column + count <= PATCH_WIDTH;
}

FUNCTION bool $place(CONTEXT_PARAMS, int* x, int* y) {
  const uint across = *x, down = *y;
  *x = down % PATCH_HEIGHT * PATCH_WIDTH + across % PATCH_WIDTH;
  *y = down / PATCH_HEIGHT * $ACROSS + across / PATCH_WIDTH;
  return true;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  $shift(CONTEXT, &x, &y, 1);
  return src_read(x, y);
}
