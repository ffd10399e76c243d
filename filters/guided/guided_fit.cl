// The slopes, and then the offset, that best give one channel from the guide's colours within a window. The inputs are
// means of guided_products.cl: for that channel, and for each colour. Rounding could take a variance below 0, so no
// divisor may fall below eps.
#if DST_CHANNELS == 2
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel own, Pixel grey) {
  const float slope = fma(-grey.y, own.y, own.x) / (fmax(fma(-grey.y, grey.y, grey.x), 0.0f) + $eps);
  return pixel(slope, fma(-slope, grey.y, own.y), 0.0f, 0.0f);
}
#else
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel own, Pixel first, Pixel second, Pixel third) {
  const Pixel means = pixel(first.w, second.w, third.w, 0.0f);
  // The equations, whose coefficients and right-hand side are covariances, solved by elimination.
  const Pixel a = add_weighted(first, -first.w, means), b = add_weighted(second, -second.w, means);
  const Pixel c = add_weighted(third, -third.w, means), right = add_weighted(own, -own.w, means);
  const float by_a = 1.0f / (fmax(a.x, 0.0f) + $eps), ba = a.y * by_a, ca = a.z * by_a;
  const float by_b = 1.0f / (fmax(fma(-ba, a.y, b.y), 0.0f) + $eps), bz = fma(-ba, a.z, b.z), cb = bz * by_b;
  const float by_c = 1.0f / (fmax(fma(-cb, bz, fma(-ca, a.z, c.z)), 0.0f) + $eps);
  const float right_b = fma(-ba, right.x, right.y), right_c = fma(-cb, right_b, fma(-ca, right.x, right.z));
  const float sz = right_c * by_c, sy = fma(-cb, sz, right_b * by_b), sx = fma(-ca, sz, fma(-ba, sy, right.x * by_a));
  return pixel(sx, sy, sz, fma(-sx, means.x, fma(-sy, means.y, fma(-sz, means.z, own.w))));
}
#endif
