// OpenCV's binomial enlarging by two. The variant works from a tile in shared memory. It is the default everywhere,
// since it loads each source pixel once for the many results that it reaches.

// As in OpenCV, the first row and column are mirrored and the last repeated, and a row beyond twice the height is the
// one two above it.
#ifndef ACROSS
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const int column = x >> 1, row = min(y >> 1, SRC_HEIGHT - 1);
  Pixel across[3], sum = splat(0.0f);
  UNROLL for (int j = 0; j < 3; ++j) {
    const int line = row + j == 0 ? 1 : row + j - 1;
    const Pixel before = src_at(column == 0 ? 1 : column - 1, line), own = src_at(column, line), after = src_at(column + 1, line);
    across[j] = sum;
    EACH_CHANNEL(across[j], DST_CHANNELS, doubled_sum(x & 1, channel(before, c), channel(own, c), channel(after, c)));
  }
  EACH_CHANNEL(sum, DST_CHANNELS,
               pyramid_mean(DST_DEPTH, doubled_sum(y & 1, channel(across[0], c), channel(across[1], c), channel(across[2], c)), 64.0f));
  return sum;
}
#else
// Each thread gives a span in ROWS / 2 pairs of rows, from a tile that starts two rows above the group's first.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int first = GROUP_X * ACROSS * DST_SPAN, top = GROUP_Y * (THREADS / ACROSS) * ROWS;
  src_load_tile(shared, first / 2 - SRC_PAD, top / 2 - 2);
  BARRIER();
  const int run = (uint)THREAD % ACROSS, s = first + run * DST_SPAN, start = top + (uint)THREAD / ACROSS * ROWS;
  if (s >= DST_WIDTH * DST_CHANNELS) return;
  NO_UNROLL for (int y = start; y < min(start + ROWS, DST_HEIGHT); y += 2) {
    const int row = min(y >> 1, SRC_HEIGHT - 1);
    float across[3][DST_SPAN];
    UNROLL for (int j = 0; j < 3; ++j) {
      LOAD_WINDOW(words, SRC, shared, run, (row + j == 0 ? 1 : row + j - 1) - top / 2 + 2);
      UNROLL for (int i = 0; i < DST_SPAN; ++i) {
        const int k = i / (2 * SRC_CHANNELS) * SRC_CHANNELS + i % SRC_CHANNELS;
        const float after = WINDOW_SAMPLE(words, SRC, k + 2 * SRC_CHANNELS);
        across[j][i] = doubled_sum(i / SRC_CHANNELS % 2, i < SRC_CHANNELS && s == 0 ? after : WINDOW_SAMPLE(words, SRC, k),
                                   WINDOW_SAMPLE(words, SRC, k + SRC_CHANNELS), after);
      }
    }
    UNROLL for (int j = 0; j < 2; ++j) {
      float samples[DST_SPAN];
      UNROLL for (int i = 0; i < DST_SPAN; ++i) {
        samples[i] = pyramid_mean(DST_DEPTH, doubled_sum(j, across[0][i], across[1][i], across[2][i]), 64.0f);
      }
      if (y + j < DST_HEIGHT) dst_store(s, y + j, samples);
    }
  }
}
#endif
