// For CPU devices and any number of taps: one thread gives part of a row, and loads its taps CHUNK at a time.
// It takes over where a window is too long for the ring of stencil_strips.cl.
#define $VECTORS (WIDTH * SRC_CHANNELS / LANES)

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * WIDTH, y = GROUP_Y;
  if (y >= DST_HEIGHT) return;
  const int count = min(WIDTH, DST_WIDTH - x), vectors = DIVIDE_UP(count * SRC_CHANNELS, LANES);
  float line[(WIDTH + CHUNK) * SRC_CHANNELS];
  Lanes sums[$VECTORS], across[$VECTORS];
  for (int v = 0; v < vectors; ++v) sums[v] = $start;
  for (int j = 0; j < $taps_y; ++j) {
    Lanes* target = SEPARABLE ? across : sums;
    for (int v = 0; SEPARABLE && v < vectors; ++v) across[v] = 0.0f;
    for (int first = 0; first < $taps_x; first += CHUNK) {
      const int taps = min(CHUNK, $taps_x - first);
      src_load_row(line, x + first - $anchor_x, DIVIDE_UP(vectors * LANES, SRC_CHANNELS) + taps - 1, y + j - $anchor_y);
      for (int k = 0; k < taps; ++k) {
        const Lanes weight = $x[(SEPARABLE ? 0 : j * $taps_x) + first + k];
        for (int v = 0; v < vectors; ++v) target[v] = fma(weight, get_lanes(line + k * SRC_CHANNELS + v * LANES), target[v]);
      }
    }
#if SEPARABLE
    for (int v = 0; v < vectors; ++v) sums[v] = fma((Lanes)$y[j], across[v], sums[v]);
#endif
  }
  for (int v = 0; v < vectors; ++v) put_lanes(line + v * LANES, FINISH_SUM(HALF_UP, sums[v]));
  dst_store_row(line, x, count, y);
}
