FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel sum = src_read(x, y);
#if JOINT
  const Pixel centre = guide_read(x, y);
#else
  const Pixel centre = sum;
#endif
  float total = 1.0f;
  for (int dy = -$radius; dy <= $radius; ++dy) {
    for (int dx = -$radius; dx <= $radius; ++dx) {
      const int squared = dx * dx + dy * dy;
      if (squared == 0 || squared > $radius * $radius) continue;
      Pixel value = src_at(x + dx, y + dy), guide = value;
#if JOINT
      guide = guide_at(x + dx, y + dy);
#endif
      mask_neighbour(FLOATS, &value, &guide);
      const float weight = bilateral_weight(channel_distance(GUIDES, centre, guide) * $color, $space * squared);
      sum = add_weighted(sum, weight, value);
      total += weight;
    }
  }
  return sum * fast_reciprocal(total);
}
