// The channels of four images in turn, as far as the result has any.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel first, Pixel second, Pixel third, Pixel fourth) {
  const int two = FIRST_CHANNELS, three = two + SECOND_CHANNELS, four = three + THIRD_CHANNELS;
  EACH_CHANNEL(first, DST_CHANNELS,
               c < two ? channel(first, c) : c < three ? channel(second, c - two) : c < four ? channel(third, c - three) : fourth.x);
  return first;
}
