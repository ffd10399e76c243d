// How far the nearest 0 of the same column lies, for 32 pixels of it.
// The word's bit 0 is the origin. `step` is -1 for upwards.
FUNCTION float $nearest_beyond(CONTEXT_PARAMS, int x, int step) {
  for (int band = GROUP_Y + step; (uint)band < (uint)SRC_HEIGHT; band += 4 * step) {
    uint words[4];
    UNROLL for (int i = 0; i < 4; ++i) words[i] = as_uint(src_at(x, band + i * step).x);
    UNROLL for (int i = 0; i < 4; ++i) {
      if (words[i] != 0) return (float)((band + i * step - GROUP_Y) * 32 + (step < 0 ? highest_bit(words[i]) : lowest_bit(words[i])));
    }
  }
  return step * INFINITY;
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * THREADS + THREAD, top = GROUP_Y * 32;
  if (x >= DST_WIDTH || top >= DST_HEIGHT) return;
  const uint bits = as_uint(src_read(x, GROUP_Y).x);
  const float below = $nearest_beyond(CONTEXT, x, 1);
  float above = $nearest_beyond(CONTEXT, x, -1);
  for (int i = 0; i < min(32, DST_HEIGHT - top); ++i) {
    const uint rest = bits >> i;
    if (rest & 1) above = (float)i;
    dst_write(x, top + i, splat(fmin((float)i - above, rest != 0 ? int_to_small(lowest_bit(rest)) : below - (float)i)));
  }
}
