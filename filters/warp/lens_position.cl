// Positions from OpenCV's lens model.

// 1 + a r^2 + b r^4 + c r^6, from the three terms at `first`.
FUNCTION Pair $polynomial(CONTEXT_PARAMS, int first, Pair r2) {
  Pair sum = PAIR_AT($radial, first + 2);
  UNROLL for (int i = 1; i >= 0; --i) sum = pair_fma(SNAP, sum, r2, PAIR_AT($radial, first + i));
  return pair_fma(SNAP, sum, r2, single(1.0f));
}

FUNCTION Pair $project(CONTEXT_PARAMS, int axis, Pair ray, Pair gain, Pair r2) {
  Pair lean = PAIR_AT($lean, 2 * axis);
  if (EXTENDED) lean = pair_fma(SNAP, PAIR_AT($lean, 2 * axis + 1), r2, lean);
  const Pair bent = pair_fma(SNAP, ray, gain, pair_multiply(SNAP, lean, r2));
  return pair_fma(SNAP, bent, PAIR_AT($focal, axis), PAIR_AT($centre, axis));
}

FUNCTION Position $distorted(CONTEXT_PARAMS, int taps, bool snap, float x, float y) {
  const Pair across = pair_add(SNAP, single(x), PAIR_AT($ray_shift, 0));
  const Pair v = pair_multiply(SNAP, pair_add(SNAP, single(y), PAIR_AT($ray_shift, 1)), PAIR_AT($ray_scale, 1));
  const Pair u = pair_fma(SNAP, across, PAIR_AT($ray_scale, 0), pair_multiply(SNAP, v, PAIR_AT($ray_scale, 2)));
  const Pair r2 = pair_fma(SNAP, u, u, pair_multiply(SNAP, v, v));
  Pair gain = $polynomial(CONTEXT, 0, r2);
  if (EXTENDED) gain = pair_multiply(SNAP, gain, pair_reciprocal(SNAP, $polynomial(CONTEXT, 3, r2)));
  gain = pair_add(SNAP, gain, pair_fma(SNAP, u, PAIR_AT($tilt, 0), pair_multiply(SNAP, v, PAIR_AT($tilt, 1))));
  return settled_position(taps, snap, $project(CONTEXT, 0, u, gain, r2), $project(CONTEXT, 1, v, gain, r2));
}

FUNCTION Position $position(CONTEXT_PARAMS, int x, int y) {
  // For the nearest pixel, OpenCV rounds a map of floats, in which what was nearly a tie has become one.
  return $distorted(CONTEXT, TAPS, SNAP && TAPS > 1, (float)x, (float)y);
}

#if ANTIALIAS
FUNCTION Footprint $footprint(CONTEXT_PARAMS, int x, int y) {
  const Position centre = $distorted(CONTEXT, 2, false, (float)x, (float)y);
  const Position right = $distorted(CONTEXT, 2, false, x + 0.25f, (float)y);
  const Position below = $distorted(CONTEXT, 2, false, (float)x, y + 0.25f);
  const Footprint result = {centre.x, centre.y, (right.x - centre.x) * 4.0f, (right.y - centre.y) * 4.0f,
                            (below.x - centre.x) * 4.0f, (below.y - centre.y) * 4.0f};
  return result;
}
#endif
