FUNCTION Pixel $sample_by_taps(CONTEXT_PARAMS, float x, float y, bool inside) {
  const float left = floor(x), top = floor(y);
  const int column = (int)left, row = (int)top;
  Pixel taps[4];
  if (inside) {
    UNROLL for (int i = 0; i < 4; ++i) taps[i] = $$read(CONTEXT, column + i % 2, row + i / 2);
  } else {
    UNROLL for (int i = 0; i < 4; ++i) taps[i] = $at(CONTEXT, column + i % 2, row + i / 2);
  }
  const Pixel upper = add_weighted(taps[0], x - left, taps[1] - taps[0]);
  const Pixel lower = add_weighted(taps[2], x - left, taps[3] - taps[2]);
  return add_weighted(upper, y - top, lower - upper);
}

// A bilinear sample whose four pixels lie inside the image; whole coordinates are pixel centres.
FUNCTION Pixel $sample_inside(CONTEXT_PARAMS, float x, float y) {
#if $$FILTERED
  return fetch_filtered($$MEMORY, x + ($$PLACE.x + 0.5f), y + ($$PLACE.y + 0.5f)) * FULL_SCALE($$DEPTH);
#else
  return $sample_by_taps(CONTEXT, x, y, true);
#endif
}

// The same anywhere. A coordinate that is huge or not a number lies far outside.
FUNCTION Pixel $sample(CONTEXT_PARAMS, float x, float y) {
#if $BORDER == BORDER_REPLICATE && $$FILTERED
  return $sample_inside(CONTEXT, clamp(x, 0.0f, $$WIDTH - 1.0f), clamp(y, 0.0f, $$HEIGHT - 1.0f));
#else
  const bool inside = x >= 0.0f && y >= 0.0f && x < $$WIDTH - 1.0f && y < $$HEIGHT - 1.0f;
#if $$FILTERED
  if (inside) return $sample_inside(CONTEXT, x, y);
#endif
  return $sample_by_taps(CONTEXT, fmin(fmax(x, -1e9f), 1e9f), fmin(fmax(y, -1e9f), 1e9f), inside);
#endif
}
