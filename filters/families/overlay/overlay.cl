// The picture's pixel as premultiplied RGBA, where white is 1.
FUNCTION Pixel $picture(CONTEXT_PARAMS, int x, int y) {
  const Pixel p = numbers_in(STILL_DEPTH, still_pixel(STILL_DEPTH, STILL_CHANNELS, $still, y * $still_width + x)) * (1.0f / FULL_SCALE(STILL_DEPTH));
  const float alpha = STILL_CHANNELS % 2 == 0 ? channel(p, STILL_CHANNELS - 1) : 1.0f;
  return with_channel((STILL_CHANNELS > 2 ? p : splat(p.x)) * alpha, 3, alpha);
}

// The mean under a tent around `at`, which widens where the picture shrinks.
FUNCTION Pixel $resized(CONTEXT_PARAMS, float at_x, float at_y, float reach_x, float reach_y) {
  const int right = min((int)(at_x + reach_x + 0.5f), $still_width), bottom = min((int)(at_y + reach_y + 0.5f), $still_height);
  Pixel sum = splat(0.0f);
  float total = 0.0f;
  NO_UNROLL for (int y = max((int)(at_y - reach_y + 0.5f), 0); y < bottom; ++y) {
    Pixel row = splat(0.0f);
    float row_total = 0.0f;
    NO_UNROLL for (int x = max((int)(at_x - reach_x + 0.5f), 0); x < right; ++x) {
      const float weight = fmax(reach_x - fabs(x + 0.5f - at_x), 0.0f);
      row = add_weighted(row, weight, $picture(CONTEXT, x, y));
      row_total += weight;
    }
    const float weight = fmax(reach_y - fabs(y + 0.5f - at_y), 0.0f);
    sum = add_weighted(sum, weight, row);
    total = fma(weight, row_total, total);
  }
  return sum / total;
}

FUNCTION int $side(int own, float factor) { return (int)clamp(rint(own * factor), 1.0f, 67108864.0f); }

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const float factor = fma($per_width, (float)DST_WIDTH, $scale);
  const int width = $side($still_width, factor), height = $side($still_height, factor);
  // A side is 0 at the start, 1 in the middle and 2 at the end.
  x -= $left + ($side_x * (DST_WIDTH - width) >> 1);
  y -= $top - $rows_above + ($side_y * ($whole_height - height) >> 1);
  if ((uint)x >= (uint)width || (uint)y >= (uint)height) return value;

  const float step_x = (float)$still_width / width, step_y = (float)$still_height / height;
  Pixel over = $resized(CONTEXT, (x + 0.5f) * step_x, (y + 0.5f) * step_y, fmax(step_x, 1.0f), fmax(step_y, 1.0f)) * clamp($opacity, 0.0f, 1.0f);
  if (over.w <= 0.0f) return value;
  if (DST_CHANNELS < 3) over.x = fma(over.x, 0.299f, fma(over.y, 0.587f, over.z * 0.114f));
  const float white = FULL_SCALE(DST_DEPTH);
  const float shows = (1.0f - over.w) * (DST_CHANNELS % 2 == 0 ? channel(value, DST_CHANNELS - 1) / white : 1.0f);
  const Pixel colour = add_weighted(over * white, shows, value) / (over.w + shows);
  return DST_CHANNELS % 2 == 0 ? with_channel(colour, DST_CHANNELS - 1, (over.w + shows) * white) : colour;
}
