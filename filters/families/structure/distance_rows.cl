// The best column for each pixel. The least distance in each stretch of columns bounds what that can give.
// What a step across and down costs, which grows with both. The Euclidean cost is the square; chamfers have OpenCV's
// weights, in 65,536ths.
FUNCTION float $cost(int across, float down) {
  const float far = fmax((float)across, down), near = fmin((float)across, down);
  if (METRIC == 0) return fma(far, far, near * near);
  if (METRIC == 1) return far + near;
  if (METRIC == 2) return far;
  if (METRIC == 3) return fma(far, 62587 / 65536.0f, near * ((89738 - 62587) / 65536.0f));
  return fmax(fma(near, (143976 - 131072) / 65536.0f, far),
              fma(far, (143976 - 91750) / 65536.0f, near * ((2 * 91750 - 143976) / 65536.0f)));
}

FUNCTION float $best_of_stretches(CONTEXT_PARAMS, int x, int y, float best) {
  const int own = x / STRETCH, most = max(own, LEAST_WIDTH - 1 - own);
  // A stretch's far end is no better than its best column, so the first turn learns which are worth a look.
  NO_UNROLL for (int looks = 0; looks < 2; ++looks) {
    for (int away = 0; away <= most && $cost(max(away - 1, 0) * STRETCH, 0.0f) < best; ++away) {
      UNROLL for (int side = -1; side <= 1; side += 2) {
        const int stretch = own + side * away, first = stretch * STRETCH, last = first + STRETCH - 1;
        if ((uint)stretch >= (uint)LEAST_WIDTH || (away == 0 && side > 0)) continue;
        const float down = least_read(stretch, y).x;
        if (!looks) {
          best = fmin(best, $cost(max(x - first, last - x), down));
        } else if ($cost(max(max(first - x, x - last), 0), down) < best) {
          UNROLL for (int i = 0; i < STRETCH; ++i) {
            best = fmin(best, $cost(max(first + i - x, x - first - i), src_read(min(first + i, SRC_WIDTH - 1), y).x));
          }
        }
      }
    }
  }
  return best;
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * THREADS + THREAD, y = GROUP_Y;
  if (x >= DST_WIDTH || y >= DST_HEIGHT) return;
  float best = $cost(0, src_read(x, y).x);
  int across = 1;
  for (; across <= STRETCH / 2 && $cost(across, 0.0f) < best; ++across) {
    best = fmin(best, $cost(across, fmin(src_at(x - across, y).x, src_at(x + across, y).x)));
  }
  if ($cost(across, 0.0f) < best) best = $best_of_stretches(CONTEXT, x, y, best);
  dst_write(x, y, splat(fmin(METRIC == 0 ? sqrt(best) : best, 3.402823466e38f)));
}
