// Every variant starts with the centre, at weight 1, and adds the other taps in reading order.
// `unlike` is the distance times `color`, and `space` the other term of the weight's exponent.
FUNCTION float bilateral_weight(float unlike, float space) { return fast_exp2(fma(-unlike, unlike, space)); }

// So far from every pixel that its weight is 0.
#define UNREACHABLE 3e38f

FUNCTION float channel_distance(int channels, Pixel a, Pixel b) {
  float distance = fabs(a.x - b.x);
  UNROLL for (int c = 1; c < 4; ++c) if (c < channels) distance += fabs(channel(a, c) - channel(b, c));
  return distance;
}

// Takes the weight from a neighbour that is not finite. `floats` says whether it can be.
FUNCTION void mask_neighbour(bool floats, Pixel* value, Pixel* guide) {
  const Pixel zero = *value * 0.0f + *guide * 0.0f;
  if (floats && zero.x + zero.y + zero.z + zero.w != 0.0f) *value = splat(0.0f), *guide = pixel(UNREACHABLE, 0.0f, 0.0f, 0.0f);
}
