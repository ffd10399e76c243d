// Sums the pixels that lie a whole number of the result's sizes from this one, and counts them in a second channel.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel total = splat(0.0f);
  for (int row = y; row < SRC_HEIGHT; row += DST_HEIGHT) {
    Pixel sum = splat(0.0f);
    for (int column = x; column < SRC_WIDTH; column += DST_WIDTH) {
      const Pixel value = src_read(column, row);
      sum += SRC_CHANNELS == 1 ? with_channel(value, 1, 1.0f) : value;
    }
    total += sum;
  }
  return total;
}
