// Positions from a matrix. Floats are finest near 0, so it works from `$origin` in the result, and a perspective one
// gives an offset from `$centre` in the input.
#ifdef $origin
#define $origin_x $origin[0]
#define $origin_y $origin[1]
#endif

FUNCTION Pair $row_product(CONTEXT_PARAMS, int row, int x, int y) {
  const Pair down =
      pair_fma(SNAP, PAIR_AT($matrix, 3 * row + 1), single((float)(y - $origin_y)), PAIR_AT($matrix, 3 * row + 2));
  return pair_fma(SNAP, PAIR_AT($matrix, 3 * row), single((float)(x - $origin_x)), down);
}

#if SNAP && !PROJECTS
// OpenCV 4 rounds the column's and the row's parts to 1/1024 before it adds them.
FUNCTION float $snapped(CONTEXT_PARAMS, int row, int x, int y) {
  const Pair across = pair_multiply(true, PAIR_AT($matrix, 3 * row), single((float)x)),
             down = pair_fma(true, PAIR_AT($matrix, 3 * row + 1), single((float)y), PAIR_AT($matrix, 3 * row + 2));
  if (!(fabs(across.high) + fabs(down.high) < 1.9e6f)) return across.high + down.high < 0.0f ? -INFINITY : INFINITY;
  const int sum = pair_round(pair(across.high * 1024.0f, across.low * 1024.0f)) +
                  pair_round(pair(down.high * 1024.0f, down.low * 1024.0f));
  return TAPS == 1 ? (float)((sum + 512) >> 10) : (float)((sum + 16) >> 5) * (1.0f / 32.0f);
}
#endif

FUNCTION Position $position(CONTEXT_PARAMS, int x, int y) {
#if PROJECTS
  const Pair scale = pair_reciprocal(SNAP, $row_product(CONTEXT, 2, x, y));
  return settled_position(TAPS, SNAP, pair_fma(SNAP, $row_product(CONTEXT, 0, x, y), scale, single($centre_x)),
                          pair_fma(SNAP, $row_product(CONTEXT, 1, x, y), scale, single($centre_y)));
#elif SNAP
  const Position result = {$snapped(CONTEXT, 0, x, y), $snapped(CONTEXT, 1, x, y)};
  return result;
#else
  return settled_position(TAPS, false, $row_product(CONTEXT, 0, x, y), $row_product(CONTEXT, 1, x, y));
#endif
}

#if ANTIALIAS
#define $ENTRY(i) PAIR_AT($matrix, i).high

FUNCTION bool $footprint(CONTEXT_PARAMS, int x, int y, Footprint* footprint) {
  const float across = $row_product(CONTEXT, 0, x, y).high, down = $row_product(CONTEXT, 1, x, y).high;
#if PROJECTS
  const float own_depth = $row_product(CONTEXT, 2, x, y).high, own_scale = fast_reciprocal(own_depth);
#define $AT_QUAD(row) fma(0.5f, $ENTRY(3 * row) + $ENTRY(3 * row + 1), $row_product(CONTEXT, row, x & ~1, y & ~1).high)
  const float tilt = fabs($ENTRY(6)) + fabs($ENTRY(7));
  const bool shared = fabs($AT_QUAD(2)) > 64.0f * tilt;
  const float scale = shared ? fast_reciprocal($AT_QUAD(2)) : own_scale;
  const float u = (shared ? $AT_QUAD(0) : across) * scale, v = (shared ? $AT_QUAD(1) : down) * scale;
  // Within a pixel of the horizon, the derivatives would stretch a footprint back across the image.
  const float slope = shared ? scale : scale * fmin(fabs(own_depth) * fast_reciprocal(tilt), 1.0f);
  const Footprint result = {fma(across, own_scale, $centre_x),     fma(down, own_scale, $centre_y),
                            fma(-u, $ENTRY(6), $ENTRY(0)) * slope, fma(-v, $ENTRY(6), $ENTRY(3)) * slope,
                            fma(-u, $ENTRY(7), $ENTRY(1)) * slope, fma(-v, $ENTRY(7), $ENTRY(4)) * slope};
#else
  const bool shared = true;
  const Footprint result = {across, down, $ENTRY(0), $ENTRY(3), $ENTRY(1), $ENTRY(4)};
#endif
  *footprint = result;
  return shared;
}
#endif
