// Positions from map images.
FUNCTION Pixel $mapped(CONTEXT_PARAMS, int x, int y) {
  Pixel place = map_read(x, y);
#if FIXED_POINT
  const int fraction = (int)second_map_read(x, y).x;
  place += pixel((float)(fraction & 31), (float)(fraction >> 5 & 31), 0.0f, 0.0f) * (1.0f / 32.0f);
#elif MAP_CHANNELS == 1
  place.y = second_map_read(x, y).x;
#endif
  return place;
}

// Beyond the result's edge, they are the edge's.
FUNCTION Position $position(CONTEXT_PARAMS, int x, int y) {
  Pixel place = $mapped(CONTEXT, min(x, DST_WIDTH - 1), min(y, DST_HEIGHT - 1));
  if (SNAP && TAPS > 1) place = rint(place * 32.0f) * (1.0f / 32.0f);
  return settled_position(TAPS, false, single(place.x), single(place.y));
}

#if ANTIALIAS
// The shorter of the steps from the pixel before and to the one after, since a map may jump: at a seam, or to a value
// that marks no position. With neither, it is 0.
FUNCTION Pixel $step(CONTEXT_PARAMS, Pixel here, int x, int y, int across, int down) {
  Pixel shortest = splat(0.0f);
  float least = INFINITY;
  UNROLL for (int side = -1; side <= 1; side += 2) {
    const int column = clamp(x + side * across, 0, DST_WIDTH - 1), row = clamp(y + side * down, 0, DST_HEIGHT - 1);
    const Pixel step = ($mapped(CONTEXT, column, row) - here) * (float)side;
    const float squared = squared_length(step.x, step.y);
    if ((column != x || row != y) && squared < least) shortest = step, least = squared;
  }
  return shortest;
}

FUNCTION bool $footprint(CONTEXT_PARAMS, int x, int y, Footprint* footprint) {
  const Pixel here = $mapped(CONTEXT, x, y);
  const Pixel across = $step(CONTEXT, here, x, y, 1, 0), down = $step(CONTEXT, here, x, y, 0, 1);
  const Footprint result = {here.x, here.y, across.x, across.y, down.x, down.y};
  *footprint = result;
  return false;
}
#endif
