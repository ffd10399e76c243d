FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel blurred, Pixel image) {
  const Pixel detail = image - blurred;
  const Pixel sharpened = add_weighted(image, $amount, detail);
  Pixel result = splat(0.0f);
  EACH_CHANNEL(result, DST_CHANNELS, fabs(channel(detail, c)) < $threshold ? channel(image, c) : channel(sharpened, c));
  return result;
}
