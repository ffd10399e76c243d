// The running sums of guided_running.cl for CPU devices, where one thread keeps those of all the columns of a strip.
// It is their default, since all but the totals along a row become vector instructions.
FUNCTION void $add_row(CONTEXT_PARAMS, uint sums[9][LENGTH], int x, int count, int y, int sign) {
  float line[LENGTH * SRC_CHANNELS];
  src_load_row(line, x, count, y);
  NO_UNROLL for (int i = 0; i < ROUND_UP(count, LANES); ++i) {
    uint raw[$RAW], terms[9] = {0};
    UNROLL for (int c = 0; c < $RAW; ++c) raw[c] = to_bits(SRC_DEPTH, line[i * $RAW + c]);
    $add_terms(terms, raw, 1);
    UNROLL for (int k = 0; k < 9; ++k) sums[k][i] += sign * terms[k];
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int radius = $radius, x = GROUP_X * WIDTH, count = min(WIDTH, DST_WIDTH - x), length = count + 2 * radius;
  const int top = GROUP_Y * HEIGHT, bottom = min(top + HEIGHT, DST_HEIGHT);
  if (top >= bottom) return;
  uint sums[9][LENGTH] = {{0}}, totals[9][LENGTH + 1];
  NO_UNROLL for (int y = top - 2 * radius; y < bottom; ++y) {
    NO_UNROLL for (int leaves = 0; leaves <= (y > top); ++leaves) {
      $add_row(CONTEXT, sums, x - radius, length, leaves ? y - radius - 1 : y + radius, leaves ? -1 : 1);
    }
    if (y < top) continue;
    NO_UNROLL for (int k = 0; k < 9; ++k) {
      uint total = totals[k][0] = 0;
      for (int i = 0; i < length; ++i) totals[k][i + 1] = total += sums[k][i];
    }
    NO_UNROLL for (int i = 0; i < count; ++i) {
      uint window[9];
      UNROLL for (int k = 0; k < 9; ++k) window[k] = totals[k][i + 2 * radius + 1] - totals[k][i];
      dst_write(x + i, y, $result_of_sums(CONTEXT, window, x + i, y));
    }
  }
}
