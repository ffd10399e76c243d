// The slopes, and then the offset, that best give one channel from the guide's colours within a window. The inputs are
// means of guided_products.cl: for that channel, and for each colour.

// A variance is known only to a few last places of the mean square that it came from, and may even come out below 0.
// With a smaller eps than that, the slopes would be made of rounding errors.
FUNCTION float $divisor(CONTEXT_PARAMS, float variance, float mean_square) {
  return fmax(variance, 0.0f) + fmax($eps, mean_square * 0x1p-20f);
}

#if DST_CHANNELS == 2
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel own, Pixel grey) {
  const float slope = fma(-grey.y, own.y, own.x) / $divisor(CONTEXT, fma(-grey.y, grey.y, grey.x), grey.x);
  return pixel(slope, fma(-slope, grey.y, own.y), 0.0f, 0.0f);
}
#else
FUNCTION Pixel $covariances(Pixel moments, Pixel means) {
  const float mean = moments.w;
  EACH_CHANNEL(moments, 3, fma(-mean, channel(means, c), channel(moments, c)));
  return moments;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel own, Pixel first, Pixel second, Pixel third) {
  const Pixel means = pixel(first.w, second.w, third.w, 0.0f);
  // The equations, whose coefficients and right-hand side are covariances, solved by elimination.
  const Pixel a = $covariances(first, means), b = $covariances(second, means);
  const Pixel c = $covariances(third, means), right = $covariances(own, means);
  const float by_a = 1.0f / $divisor(CONTEXT, a.x, first.x), ba = a.y * by_a, ca = a.z * by_a;
  const float by_b = 1.0f / $divisor(CONTEXT, fma(-ba, a.y, b.y), second.y), bz = fma(-ba, a.z, b.z), cb = bz * by_b;
  const float by_c = 1.0f / $divisor(CONTEXT, fma(-cb, bz, fma(-ca, a.z, c.z)), third.z);
  const float right_b = fma(-ba, right.x, right.y), right_c = fma(-cb, right_b, fma(-ca, right.x, right.z));
  const float sz = right_c * by_c, sy = fma(-cb, sz, right_b * by_b), sx = fma(-ca, sz, fma(-ba, sy, right.x * by_a));
  return pixel(sx, sy, sz, fma(-sx, means.x, fma(-sy, means.y, fma(-sz, means.z, own.w))));
}
#endif
