// One channel of the image times each of the guide's colours, and then that channel itself.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel image, Pixel guide) {
  const float value = channel(image, $channel) - CENTRE(IMAGE_DEPTH);
  Pixel products = guide;
  EACH_CHANNEL(products, 3, (channel(guide, c) - CENTRE(GUIDE_DEPTH)) * value);
  return DST_CHANNELS == 2 ? pixel(products.x, value, 0.0f, 0.0f) : with_channel(products, 3, value);
}
