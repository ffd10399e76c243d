FUNCTION Pixel still_pixel(int depth, int channels, GLOBAL const uint* words, int index) {
  Pixel p = splat(0.0f);
  EACH_CHANNEL(p, channels, from_bits(depth, load_global_bits(depth, (GLOBAL const uchar*)words, index * channels + c)));
  return p;
}
