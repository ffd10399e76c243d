FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel first, Pixel second) {
  return add_weighted(add_weighted(splat($gamma), $beta, second), $alpha, first);
}
