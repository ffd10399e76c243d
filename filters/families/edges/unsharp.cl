FUNCTION float $sharpened(CONTEXT_PARAMS, float own, float detail) {
  const float sharpened = fma($amount, detail, own);
  return fabs(detail) < $threshold ? own : sharpened;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel blurred, Pixel image) {
  EACH_CHANNEL(image, DST_CHANNELS, $sharpened(CONTEXT, channel(image, c), channel(image, c) - channel(blurred, c)));
  return image;
}
