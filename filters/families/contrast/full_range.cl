FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel p) {
  Pixel spread = numbers_in(SRC_DEPTH, p), range = value_read(1, 0);
  const Pixel least = value_read(0, 0);
  EACH_CHANNEL(range, COLOURS, channel(range, c) - channel(least, c));
  EACH_CHANNEL(spread, COLOURS, (channel(spread, c) - channel(least, c)) * (FULL_SCALE(DST_DEPTH) / channel(range, c)));
  spread = holding(DST_DEPTH, spread);
  EACH_CHANNEL(p, DST_CHANNELS, channel(range, c) > 0.0f && channel(range, c) < INFINITY ? channel(spread, c) : channel(p, c));
  return p;
}
