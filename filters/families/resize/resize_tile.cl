// Resizes LINES source rows along their length into shared memory, then sums those down the columns.
// With constant TAPS one load of lines serves the whole tile; otherwise its sums stay in registers over several.
// It is the variant for every depth and for `reproducible`, and beats the tensor cores only where taps are very few.
#define $PITCH (WIDTH * DST_CHANNELS)
#define $SPANS ($PITCH / DST_SPAN)
#define $EACH (LINES * WIDTH / THREADS)

FUNCTION void $resize_lines(CONTEXT_PARAMS, SHARED uint* lines, int top, int count) {
  const int column = (uint)THREAD % WIDTH, line = (uint)THREAD / WIDTH;
  const int x = min(GROUP_X * WIDTH + column, DST_WIDTH - 1), left = $first_x[x];
  Pixel sums[$EACH], fine[$EACH];
  UNROLL for (int i = 0; i < $EACH; ++i) sums[i] = fine[i] = splat(0.0f);
#if TAPS
  UNROLL
#endif
  for (int tap = 0; tap < $TAPS_X; ++tap) {
    UNROLL for (int i = 0; i < $EACH; ++i) {
      const Pixel value = src_read(left + tap, top + min(line + i * (THREADS / WIDTH), count - 1));
      ADD_TAP($SUMS, Pixel, sums[i], fine[i], TAP_AT(FIXED, $weights_x, DST_WIDTH, tap, x), DST_WIDTH, value);
    }
  }
  UNROLL for (int i = 0; i < $EACH; ++i) {
    const Pixel p = FINISH_TAPS(FIXED, sums[i], fine[i]);
    const uint words[4] = {as_uint(p.x), as_uint(p.y), as_uint(p.z), as_uint(p.w)};
    MOVE_WORDS(store_shared, words, lines + (line + i * (THREADS / WIDTH)) * $PITCH + column * DST_CHANNELS, DST_CHANNELS, 16);
  }
}

FUNCTION void $add_line(CONTEXT_PARAMS, float* sums, float* fine, SHARED const uint* span, int tap, int y) {
  uint words[DST_SPAN];
  MOVE_WORDS(load_shared, words, span, DST_SPAN, 16);
  UNROLL for (int i = 0; i < DST_SPAN; ++i) {
    ADD_TAP($SUMS, float, sums[i], fine[i], TAP_AT(FIXED, $weights_y, DST_HEIGHT, tap, y), DST_HEIGHT, as_float(words[i]));
  }
}

FUNCTION void $store_span(CONTEXT_PARAMS, float* sums, const float* fine, int s, int y) {
  UNROLL for (int i = 0; i < DST_SPAN; ++i) sums[i] = FINISH_TAPS(FIXED, sums[i], fine[i]);
  if (GROUP_X * $PITCH + s < DST_WIDTH * DST_CHANNELS) dst_store(GROUP_X * $PITCH + s, y, sums);
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int top = min(GROUP_Y * $rows, DST_HEIGHT - 1);
  int rows = min($rows, DST_HEIGHT - GROUP_Y * $rows);
  if ($IS_TALL) $resize_plainly(CONTEXT, GROUP_X * WIDTH, top, WIDTH, rows);
  if ($IS_TALL) rows = 0;
  const int first = $first_y[top], end = $IS_TALL ? first : $first_y[top + max(rows, 1) - 1] + $TAPS_Y;
#if TAPS
  $resize_lines(CONTEXT, shared, first, end - first);
  BARRIER();
  for (int index = THREAD; index < rows * $SPANS; index += THREADS) {
    const int s = (uint)index % $SPANS * DST_SPAN, y = top + (uint)index / $SPANS;
    SHARED const uint* span = shared + ($first_y[y] - first) * $PITCH + s;
    float sums[DST_SPAN] = {0.0f}, fine[DST_SPAN] = {0.0f};
    UNROLL for (int tap = 0; tap < TAPS; ++tap) $add_line(CONTEXT, sums, fine, span + tap * $PITCH, tap, y);
    $store_span(CONTEXT, sums, fine, s, y);
  }
#else
#define $TURNS DIVIDE_UP(MAX_ROWS* $SPANS, THREADS)
  float sums[$TURNS][DST_SPAN] = {{0.0f}}, fine[$TURNS][DST_SPAN] = {{0.0f}};
  for (int from = first; from < end; from += LINES) {
    $resize_lines(CONTEXT, shared, from, end - from);
    BARRIER();
    UNROLL for (int turn = 0; turn < $TURNS; ++turn) {
      const uint index = turn * THREADS + THREAD;
      if ((int)(index / $SPANS) >= rows) continue;
      const int y = top + index / $SPANS, line = $first_y[y] - from;
      for (int tap = max(-line, 0); tap < min($TAPS_Y, LINES - line); ++tap) {
        $add_line(CONTEXT, sums[turn], fine[turn], shared + (line + tap) * $PITCH + index % $SPANS * DST_SPAN, tap, y);
      }
    }
    BARRIER();
  }
  UNROLL for (int turn = 0; turn < $TURNS; ++turn) {
    const uint index = turn * THREADS + THREAD;
    if ((int)(index / $SPANS) < rows) $store_span(CONTEXT, sums[turn], fine[turn], index % $SPANS * DST_SPAN, top + index / $SPANS);
  }
#endif
}
