// OpenCV's 5x5 binomial filter at every second pixel. The variant works from a tile in shared memory, along rows first.
// It is the default everywhere, since neighbouring windows share most of their samples.
#define $WEIGHT(tap) ((tap) == 2 ? 6.0f : (tap) % 2 == 1 ? 4.0f : 1.0f)

#ifndef ACROSS
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel sum = splat(0.0f);
  NO_UNROLL for (int tap = 0; tap < 5; ++tap) {
    Pixel p[5];
    UNROLL for (int i = 0; i < 5; ++i) p[i] = src_at(2 * x + i - 2, 2 * y + tap - 2);
    EACH_CHANNEL(sum, DST_CHANNELS,
                 fma($WEIGHT(tap), binomial_sum(channel(p[0], c), channel(p[1], c), channel(p[2], c), channel(p[3], c), channel(p[4], c)), channel(sum, c)));
  }
  EACH_CHANNEL(sum, DST_CHANNELS, pyramid_mean(DST_DEPTH, channel(sum, c), 256.0f));
  return sum;
}
#else
// Each thread gives a span in each of ROWS rows. It sums a row of the tile once, for every row that this reaches.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int first = GROUP_X * ACROSS * DST_SPAN, top = GROUP_Y * (THREADS / ACROSS) * ROWS;
  src_load_tile(shared, 2 * first - SRC_PAD, 2 * top - 2);
  BARRIER();
  const int run = (uint)THREAD % ACROSS, row = (uint)THREAD / ACROSS * ROWS, s = first + run * DST_SPAN;
  if (s >= DST_WIDTH * DST_CHANNELS || top + row >= DST_HEIGHT) return;

  float sums[ROWS][DST_SPAN];
  UNROLL for (int line = 0; line < 2 * ROWS + 3; ++line) {
    LOAD_WINDOW(words, SRC, shared, run, 2 * row + line);
    float across[DST_SPAN];
    UNROLL for (int i = 0; i < DST_SPAN; ++i) {
      const int k = 2 * i - i % SRC_CHANNELS;
      across[i] = binomial_sum(WINDOW_SAMPLE(words, SRC, k), WINDOW_SAMPLE(words, SRC, k + SRC_CHANNELS),
                               WINDOW_SAMPLE(words, SRC, k + 2 * SRC_CHANNELS), WINDOW_SAMPLE(words, SRC, k + 3 * SRC_CHANNELS),
                               WINDOW_SAMPLE(words, SRC, k + 4 * SRC_CHANNELS));
    }
    UNROLL for (int r = 0; r < ROWS; ++r) {
      const int tap = line - 2 * r;
      if (tap < 0 || tap > 4) continue;
      UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[r][i] = tap == 0 ? across[i] : fma($WEIGHT(tap), across[i], sums[r][i]);
      if (tap < 4 || top + row + r >= DST_HEIGHT) continue;
      UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[r][i] = pyramid_mean(DST_DEPTH, sums[r][i], 256.0f);
      dst_store(s, top + row + r, sums[r]);
    }
  }
}
#endif
