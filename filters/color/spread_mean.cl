FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const Pixel total = total_read(0, 0);
  return splat(total.x / total.y);
}
