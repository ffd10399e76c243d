// Positions from map images. Beyond the result's edge, they are the edge's.
FUNCTION Position $position(CONTEXT_PARAMS, int x, int y) {
  x = min(x, DST_WIDTH - 1);
  y = min(y, DST_HEIGHT - 1);
  Pixel place = map_read(x, y);
#if FIXED_POINT
  const int fraction = (int)second_map_read(x, y).x;
  place += pixel((float)(fraction & 31), (float)(fraction >> 5 & 31), 0.0f, 0.0f) * (1.0f / 32.0f);
#elif MAP_CHANNELS == 1
  place.y = second_map_read(x, y).x;
#endif
  if (SNAP && TAPS > 1) place = rint(place * 32.0f) * (1.0f / 32.0f);
  return settled_position(TAPS, false, single(place.x), single(place.y));
}
