// For CPU devices. Each row of the input doubles in place as in morphology_doubling.cl, and each run of the element
// hands it to the row of the result that it belongs to. $runs holds x, y and a length for each.
// It is a CPU's default for every element but a few pixels far apart.
#define $LINE ((STRIP_WIDTH + WINDOW_WIDTH) * SRC_CHANNELS + LANES)
#define $EACH(count) NO_UNROLL for (int s = 0; s < (count) * SRC_CHANNELS; s += LANES)

// Passes over a NaN in `other`.
FUNCTION Lanes $winner(Lanes best, Lanes other) { return (DILATE ? other > best : other < best) ? other : best; }

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * STRIP_WIDTH, top = GROUP_Y * STRIP_ROWS;
  if (top >= DST_HEIGHT) return;
  const int count = min(STRIP_WIDTH, DST_WIDTH - x), rows = min(STRIP_ROWS, DST_HEIGHT - top);
  const Lanes loser = DILATE ? -INFINITY : INFINITY;
  float best[STRIP_ROWS][STRIP_WIDTH * SRC_CHANNELS], line[$LINE];
  NO_UNROLL for (int row = 0; row < rows + WINDOW_HEIGHT - 1; ++row) {
    $EACH(row < rows ? count : 0) put_lanes(best[row] + s, loser);
    src_load_row(line, x - ANCHOR_X, count + WINDOW_WIDTH - 1, top + row - ANCHOR_Y);
    $EACH(IS_FLOAT(SRC_DEPTH) ? count + WINDOW_WIDTH - 1 : 0) put_lanes(line + s, $winner(loser, get_lanes(line + s)));
    NO_UNROLL for (int stretch = 1; stretch <= WINDOW_WIDTH; stretch *= 2) {
      $EACH(stretch > 1 ? count + WINDOW_WIDTH - stretch : 0) {
        put_lanes(line + s, $winner(get_lanes(line + s), get_lanes(line + s + stretch / 2 * SRC_CHANNELS)));
      }
      NO_UNROLL for (GLOBAL const int* run = $runs; run < $runs + 3 * $run_count; run += 3) {
        if (run[2] < stretch || run[2] >= 2 * stretch || (uint)(row - run[1]) >= (uint)rows) continue;
        const float *first = line + run[0] * SRC_CHANNELS, *last = first + (run[2] - stretch) * SRC_CHANNELS;
        float* to = best[row - run[1]];
        $EACH(count) put_lanes(to + s, $winner(get_lanes(to + s), $winner(get_lanes(first + s), get_lanes(last + s))));
      }
    }
    if (row >= WINDOW_HEIGHT - 1) dst_store_row(best[row - WINDOW_HEIGHT + 1], x, count, top + row - WINDOW_HEIGHT + 1);
  }
}
