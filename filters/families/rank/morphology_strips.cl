// For CPU devices. Each row of the input doubles in place as in morphology_doubling.cl, and each run of the element
// hands it to the row of the result that it belongs to. $runs holds x, y and a length for each.
// It is a CPU's default for every element but a few pixels far apart.
FUNCTION $Keys $winner($Keys a, $Keys b) { return DILATE ? $greater(a, b) : $lesser(a, b); }

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * STRIP_WIDTH, top = GROUP_Y * STRIP_ROWS;
  if (top >= DST_HEIGHT) return;
  const int count = min(STRIP_WIDTH, DST_WIDTH - x), rows = min(STRIP_ROWS, DST_HEIGHT - top);
  const $Key loser = DILATE ? $LOWEST_KEY : ~$LOWEST_KEY;
  // A ring of the rows that are not yet done.
#define $PLACES (WINDOW_HEIGHT < STRIP_ROWS ? WINDOW_HEIGHT : STRIP_ROWS)
  $Key best[$PLACES][STRIP_WIDTH * SRC_CHANNELS] __attribute__((aligned(32))), line[$LINE] __attribute__((aligned(32)));
  NO_UNROLL for (int row = 0; row < rows + WINDOW_HEIGHT - 1; ++row) {
    $EACH(row < rows ? count : 0) $KEYS_AT(best[row % $PLACES] + s) = loser;
    $load_keys(CONTEXT, line, x - ANCHOR_X, count + WINDOW_WIDTH - 1, top + row - ANCHOR_Y, DILATE ? -INFINITY : INFINITY);
    NO_UNROLL for (int stretch = 1; stretch <= WINDOW_WIDTH; stretch *= 2) {
      $EACH(stretch > 1 ? count + WINDOW_WIDTH - stretch : 0) {
        $KEYS_AT(line + s) = $winner($KEYS_AT(line + s), $KEYS_AT(line + s + stretch / 2 * SRC_CHANNELS));
      }
      NO_UNROLL for (GLOBAL const int* run = $runs; run < $runs + 3 * $run_count; run += 3) {
        if (run[2] < stretch || run[2] >= 2 * stretch || (uint)(row - run[1]) >= (uint)rows) continue;
        const $Key *first = line + run[0] * SRC_CHANNELS, *last = first + (run[2] - stretch) * SRC_CHANNELS;
        $Key* to = best[(row - run[1]) % $PLACES];
        $EACH(count) $KEYS_AT(to + s) = $winner($KEYS_AT(to + s), $winner($KEYS_AT(first + s), $KEYS_AT(last + s)));
      }
    }
    const int done = row - WINDOW_HEIGHT + 1;
    if (done >= 0) $store_keys(CONTEXT, best[done % $PLACES], x, count, top + done);
  }
}
