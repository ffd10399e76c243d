// Shrinks by any ratio and at any depth, down the columns first. It wins where taps are many, since a source sample is
// read once for a band of ROWS rows: a thread keeps their sums for its RUN samples in registers, and TEAMS of threads
// take the band's source rows in turn. The sums then pass through shared memory, and are added along the rows from
// quads of four pixels. Where a window is long, with SHARES, neighbouring threads take its quads in turn.
#define $ACROSS (THREADS / TEAMS)
#define $QUADS ($ACROSS * RUN / (4 * DST_CHANNELS))
#define $PITCH ($ACROSS * RUN + 32)
#define $PIXELS (RUN / DST_CHANNELS)
// A NaN or an infinity must not spread through a weight of 0.
#define $COUNTS(weight) (!IS_FLOAT(SRC_DEPTH) || (weight) != 0.0f)
// With FIXED, each pass rounds halves up as Pillow's do. In the other order, that stays within a level of them.
#define $START (FIXED ? 0x1p-10f : 0.0f)
#define $BETWEEN(sum) (FIXED ? (sum) + 12582912.0f - 12582912.0f : (sum))

// Where a row of sums keeps four samples of a quad. Eight neighbouring quads lie in different banks.
FUNCTION int $slot(int quad, int part) {
  return 4 * (DST_CHANNELS % 2 == 1 ? quad * DST_CHANNELS + part : part * ($QUADS + 8 / DST_CHANNELS) + quad);
}

FUNCTION int $slot_of_sample(uint s) { return $slot(s / (4 * DST_CHANNELS), s / 4 % DST_CHANNELS); }

FUNCTION void $load_lines(CONTEXT_PARAMS, float lines[BUNCH][RUN], int s, int y) {
#if BY_PIXEL
  UNROLL for (int i = 0; i < BUNCH * $PIXELS; ++i) {
    const int x = (uint)s / DST_CHANNELS + i % $PIXELS, row = min(y + i / $PIXELS * TEAMS, SRC_HEIGHT - 1);
    put_pixel(DST_CHANNELS, lines[i / $PIXELS], i % $PIXELS, src_read(min(x, SRC_WIDTH - 1), row));
  }
#else
  uint words[BUNCH][SRC_WORDS];
  UNROLL for (int i = 0; i < BUNCH; ++i) src_load(s, min(y + i * TEAMS, SRC_HEIGHT - 1), words[i]);
  UNROLL for (int i = 0; i < BUNCH * RUN; ++i) lines[i / RUN][i % RUN] = unpack(SRC_DEPTH, words[i / RUN], i % RUN);
#endif
}

FUNCTION void $sum_columns(CONTEXT_PARAMS, SHARED uint* shared, int band, int left, int right) {
  const int team = (uint)THREAD / $ACROSS, own = (uint)THREAD % $ACROSS * RUN, top = $tops[band];
  NO_UNROLL for (int i = THREAD * 4; i < $lines * ROWS; i += THREADS * 4) {
    uint four[4];
    load_global(four, $down + band * $lines * ROWS + i, 4);
    store_shared(four, shared + i, 4);
  }
  BARRIER();
  float sums[ROWS][RUN];
  UNROLL for (int i = 0; i < ROWS * RUN; ++i) sums[i / RUN][i % RUN] = $START / TEAMS;
  NO_UNROLL for (int line = left + own < right ? team : $lines; line < $lines; line += BUNCH * TEAMS) {
    float lines[BUNCH][RUN];
    $load_lines(CONTEXT, lines, left + own, top + line);
    UNROLL for (int i = 0; i < BUNCH; ++i) {
      uint weights[ROWS];
      MOVE_WORDS(load_shared, weights, shared + (line + i * TEAMS) * ROWS, ROWS, 16);
      UNROLL for (int r = 0; r < ROWS; ++r) {
        const float weight = as_float(weights[r]);
        UNROLL for (int k = 0; k < RUN; ++k) sums[r][k] = $COUNTS(weight) ? fma(weight, lines[i][k], sums[r][k]) : sums[r][k];
      }
    }
  }
  BARRIER();
  UNROLL for (int r = 0; r < ROWS; ++r) {
    uint words[RUN];
    UNROLL for (int k = 0; k < RUN; ++k) words[k] = as_uint(TEAMS == 1 ? $BETWEEN(sums[r][k]) : sums[r][k]);
    UNROLL for (int k = 0; k < RUN; k += RUN % 4 == 0 ? 4 : 1) {
      const int slot = DST_CHANNELS % 2 == 1 ? own + k : $slot_of_sample(own + k);
      store_shared(words + k, shared + (team * ROWS + r) * $PITCH + slot, RUN % 4 == 0 ? 4 : 1);
    }
  }
  BARRIER();
}

FUNCTION void $join_teams(SHARED uint* shared) {
  NO_UNROLL for (uint i = THREAD * 4; i < ROWS * $ACROSS * RUN; i += THREADS * 4) {
    SHARED uint* first = shared + i / ($ACROSS * RUN) * $PITCH + $slot_of_sample(i % ($ACROSS * RUN));
    uint total[4], more[4];
    load_shared(total, first, 4);
    UNROLL for (int team = 1; team < TEAMS; ++team) {
      load_shared(more, first + team * ROWS * $PITCH, 4);
      UNROLL for (int k = 0; k < 4; ++k) total[k] = as_uint(as_float(total[k]) + as_float(more[k]));
    }
    UNROLL for (int k = 0; k < 4; ++k) total[k] = as_uint($BETWEEN(as_float(total[k])));
    store_shared(total, first, 4);
  }
}

// One share of the window of a pixel, in four rows. A window has `1 << $shift` shares.
FUNCTION void $sum_rows(CONTEXT_PARAMS, SHARED const uint* rows, int share, int left_quad, float sums[4][DST_CHANNELS]) {
  UNROLL for (int i = 0; i < 4 * DST_CHANNELS; ++i) sums[i / DST_CHANNELS][i % DST_CHANNELS] = SHARES ? 0.0f : $START;
  GLOBAL const uint* across = $across + share * 4;
  uint next[4];
  load_global(next, across, 4);
  int quad = $firsts[share] - left_quad;
  NO_UNROLL for (int step = 0; step < $steps; ++step, quad += 1 << $shift) {
    const float weights[4] = {as_float(next[0]), as_float(next[1]), as_float(next[2]), as_float(next[3])};
    across += (DST_WIDTH << $shift) * 4;
    if (step + 1 < $steps) load_global(next, across, 4);
    UNROLL for (int r = 0; r < 4; ++r) {
      uint words[4 * DST_CHANNELS];
      UNROLL for (int c = 0; c < DST_CHANNELS; ++c) load_shared(words + 4 * c, rows + r * $PITCH + $slot(min(quad, $QUADS - 1), c), 4);
      UNROLL for (int i = 0; i < 4 * DST_CHANNELS; ++i) {
        const float weight = weights[i / DST_CHANNELS], sum = sums[r][i % DST_CHANNELS];
        sums[r][i % DST_CHANNELS] = $COUNTS(weight) ? fma(weight, as_float(words[i]), sum) : sum;
      }
    }
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = $edges[2 * GROUP_X], x = GROUP_X * $width, width = min($width, DST_WIDTH - x), top = GROUP_Y * ROWS;
  $sum_columns(CONTEXT, shared, min(GROUP_Y, (DST_HEIGHT - 1) / ROWS), left * DST_CHANNELS, $edges[2 * GROUP_X + 1] * DST_CHANNELS);
#if TEAMS > 1
  $join_teams(shared);
  BARRIER();
#endif
  float sums[4][DST_CHANNELS];
  const int shares = width << $shift;
#if SHARES
  const int lower = ROWS > 4 && THREAD >= shares;
  if (THREAD < shares * (ROWS / 4)) $sum_rows(CONTEXT, shared + lower * 4 * $PITCH, (x << $shift) + THREAD - lower * shares, left / 4, sums);
  BARRIER();
  UNROLL for (int i = 0; i < 4 * DST_CHANNELS; ++i) {
    if (THREAD < shares * (ROWS / 4)) shared[i * (THREADS + 1) + THREAD] = as_uint(sums[i / DST_CHANNELS][i % DST_CHANNELS]);
  }
  BARRIER();
  NO_UNROLL for (uint i = THREAD; i < width * ROWS; i += THREADS) {
    const int column = i / ROWS, r = i % ROWS;
    SHARED const uint* parts = shared + r % 4 * DST_CHANNELS * (THREADS + 1) + r / 4 * shares + (column << $shift);
    Pixel sum = splat($START);
    for (int part = 0; part < 1 << $shift; ++part) EACH_CHANNEL(sum, DST_CHANNELS, channel(sum, c) + as_float(parts[c * (THREADS + 1) + part]));
    if (top + r < DST_HEIGHT) dst_write(x + column, top + r, sum);
  }
#else
  NO_UNROLL for (int i = THREAD; i < shares * (ROWS / 4); i += THREADS) {
    const int lower = ROWS > 4 && i >= shares, column = x + i - lower * shares;
    $sum_rows(CONTEXT, shared + lower * 4 * $PITCH, column, left / 4, sums);
    UNROLL for (int r = 0; r < 4; ++r) {
      Pixel sum = splat(0.0f);
      EACH_CHANNEL(sum, DST_CHANNELS, sums[r][c % DST_CHANNELS]);
      if (top + lower * 4 + r < DST_HEIGHT) dst_write(column, top + lower * 4 + r, sum);
    }
  }
#endif
}
