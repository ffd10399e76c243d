// The sums of guided_bytes.cl at a cost that does not grow with the radius. Each thread walks down a column, adding the
// row that enters its window and taking away the one that leaves, which integers allow. For ROWS rows at a time, the
// columns' sums are then totalled from the left in shared memory, where a window is the difference of two totals.
// It is a GPU's default for the images that guided_bytes.cl takes.
#define $PITCH (THREADS + 4)

FUNCTION void $fetch_rows(CONTEXT_PARAMS, int column, int top, uint raw[ROWS][$RAW]) {
  int rows[ROWS];
  UNROLL for (int i = 0; i < ROWS; ++i) rows[i] = top + i;
  if (top < 0 || top + ROWS > SRC_HEIGHT) {
    UNROLL for (int i = 0; i < ROWS; ++i) rows[i] = border_index(EDGE, top + i, SRC_HEIGHT);
  }
  UNROLL for (int i = 0; i < ROWS; ++i) $fetch(CONTEXT, column, rows[i], raw[i]);
}

FUNCTION void $total_line(SHARED uint* line) {
  uint total = line[-1] = 0;
  NO_UNROLL for (int first = 0; first < THREADS; first += 32) {
    uint sums[32];
    MOVE_WORDS(load_shared, sums, line + first, 32, 16);
    UNROLL for (int i = 0; i < 32; ++i) sums[i] = total += sums[i];
    MOVE_WORDS(store_shared, sums, line + first, 32, 16);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int radius = $radius, x = GROUP_X * (THREADS - 2 * radius) + THREAD - radius, column = border_index(EDGE, x, SRC_WIDTH);
  const int top = GROUP_Y * $rows, bottom = min(top + $rows, DST_HEIGHT);
  const bool writes = THREAD >= radius && THREAD < THREADS - radius && x < DST_WIDTH;
  SHARED uint* own = shared + 4 + THREAD;
  uint sums[9] = {0}, entering[ROWS][$RAW], leaving[ROWS][$RAW];
  NO_UNROLL for (int y = top - radius - 1; y < top + radius; y += ROWS) {
    $fetch_rows(CONTEXT, column, y, entering);
    UNROLL for (int i = 0; i < ROWS; ++i) $add_terms(sums, entering[i], y + i < top + radius);
  }
  NO_UNROLL for (int y = top; y < bottom; y += ROWS) {
    $fetch_rows(CONTEXT, column, y + radius, entering);
    $fetch_rows(CONTEXT, column, y - radius - 1, leaving);
    UNROLL for (int i = 0; i < ROWS; ++i) {
      $add_terms(sums, entering[i], 1);
      $add_terms(sums, leaving[i], -1);
      UNROLL for (int k = 0; k < 9; ++k) own[(i * 9 + k) * $PITCH] = sums[k];
    }
    BARRIER();
    if (THREAD < 9 * ROWS) $total_line(shared + 4 + THREAD * $PITCH);
    BARRIER();
    if (writes) {
      Pixel results[ROWS];
      UNROLL for (int i = 0; i < ROWS; ++i) {
        uint window[9];
        UNROLL for (int k = 0; k < 9; ++k) window[k] = (own + radius)[(i * 9 + k) * $PITCH] - (own - radius - 1)[(i * 9 + k) * $PITCH];
        results[i] = $result_of_sums(CONTEXT, window, x, min(y + i, bottom - 1));
      }
      UNROLL for (int i = 0; i < ROWS; ++i) {
        if (y + i < bottom) dst_write(x, y + i, results[i]);
      }
    }
    BARRIER();
  }
}
