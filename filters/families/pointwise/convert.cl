FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  value = numbers_in(SRC_DEPTH, value);
#if SCALES
  value = add_weighted(splat($offset), $scale * $white, value);
#endif
  return holding(DST_DEPTH, value);
}
