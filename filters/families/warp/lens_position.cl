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
FUNCTION bool $footprint(CONTEXT_PARAMS, int x, int y, Footprint* footprint) {
  Position quad[4];
  UNROLL for (int k = 0; k < 4; ++k) quad[k] = $distorted(CONTEXT, 2, false, (float)((x & ~1) + k % 2), (float)((y & ~1) + k / 2));
  const Position own = y & 1 ? (x & 1 ? quad[3] : quad[2]) : (x & 1 ? quad[1] : quad[0]);
  const Position falling = {0.5f * (quad[3].x - quad[0].x), 0.5f * (quad[3].y - quad[0].y)};
  const Position rising = {0.5f * (quad[1].x - quad[2].x), 0.5f * (quad[1].y - quad[2].y)};
  const Footprint result = {own.x, own.y, falling.x + rising.x, falling.y + rising.y, falling.x - rising.x, falling.y - rising.y};
  *footprint = result;
  return true;
}
#endif
