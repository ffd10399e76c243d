// Pillow's own arithmetic on 8-bit pixels, for any sizes: one multiply-add for each sample and tap, where floats take
// two and a conversion. Threads side by side have a column each. They resize up to LINES source rows into shared memory,
// BUNCH at a time, and then add those down their columns into sums that stay in registers over several such loads.
// It is a GPU's default for Pillow's methods where the plan knows no sizes: in batches, and for small images.
#define $TEAMS (THREADS / 32)
#define $TURNS (MAX_ROWS / $TEAMS)
#define $HALF (1 << 21)

FUNCTION int $level(int sum) { return clamp(sum >> 22, 0, 255); }

FUNCTION void $resize_lines(CONTEXT_PARAMS, SHARED uint* lines, int x, int top, int count) {
  const int left = $first_x[x], taps = $taps[0];
  NO_UNROLL for (int line = (uint)THREAD / 32 * BUNCH; line < count; line += $TEAMS * BUNCH) {
    int sums[BUNCH][DST_CHANNELS];
    UNROLL for (int i = 0; i < BUNCH * DST_CHANNELS; ++i) sums[i / DST_CHANNELS][i % DST_CHANNELS] = $HALF;
    _Pragma("unroll 2") for (int tap = 0; tap < taps; ++tap) {
      const int weight = $weights_x[tap * DST_WIDTH + x];
      UNROLL for (int i = 0; i < BUNCH; ++i) {
        uint levels[4];
        src_read_bits(left + tap, top + min(line + i, count - 1), levels);
        UNROLL for (int c = 0; c < DST_CHANNELS; ++c) sums[i][c] += weight * (int)levels[c];
      }
    }
    UNROLL for (int i = 0; i < BUNCH; ++i) {
      uint word = 0;
      UNROLL for (int c = 0; c < DST_CHANNELS; ++c) word |= (uint)$level(sums[i][c]) << 8 * c;
      lines[(line + i) * 32] = word;
    }
  }
}

// Pillow shrinks a very tall image down its columns first.
FUNCTION void $sum_columns_first(CONTEXT_PARAMS, int* sums, int x, int y) {
  NO_UNROLL for (int i = 0; i < $taps[0]; ++i) {
    int column[4] = {$HALF, $HALF, $HALF, $HALF};
    NO_UNROLL for (int j = 0; j < $taps[1]; ++j) {
      uint levels[4];
      src_read_bits($first_x[x] + i, $first_y[y] + j, levels);
      UNROLL for (int c = 0; c < DST_CHANNELS; ++c) column[c] += $weights_y[j * DST_HEIGHT + y] * (int)levels[c];
    }
    UNROLL for (int c = 0; c < DST_CHANNELS; ++c) sums[c] += $weights_x[i * DST_WIDTH + x] * $level(column[c]);
  }
}

FUNCTION void $store(CONTEXT_PARAMS, const int* sums, int x, int y) {
  Pixel result = splat(0.0f);
  EACH_CHANNEL(result, DST_CHANNELS, small_to_float($level(sums[c])));
  if (x < DST_WIDTH) dst_write(x, y, result);
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int own_x = GROUP_X * 32 + THREAD % 32, x = min(own_x, DST_WIDTH - 1), team = (uint)THREAD / 32;
  const int top = min(GROUP_Y * $rows, DST_HEIGHT - 1), bottom = min(GROUP_Y * $rows + $rows, DST_HEIGHT), taps = $taps[1];
  const int first = $first_y[top], end = $tall ? first : $first_y[max(bottom - 1, top)] + taps;
  SHARED uint* lines = shared + THREAD % 32;
  int sums[$TURNS][DST_CHANNELS];
  UNROLL for (int i = 0; i < $TURNS * DST_CHANNELS; ++i) sums[i / DST_CHANNELS][i % DST_CHANNELS] = $HALF;
  for (int from = first; from < end; from += LINES) {
    $resize_lines(CONTEXT, lines, x, from, min(end - from, LINES));
    BARRIER();
    UNROLL for (int turn = 0; turn < $TURNS; ++turn) {
      const int y = top + turn * $TEAMS + team;
      if (y >= bottom) continue;
      const int line = $first_y[y] - from;
      _Pragma("unroll 2") for (int tap = max(-line, 0); tap < min(taps, LINES - line); ++tap) {
        const uint word = lines[(line + tap) * 32];
        const int weight = $weights_y[tap * DST_HEIGHT + y];
        UNROLL for (int c = 0; c < DST_CHANNELS; ++c) sums[turn][c] += weight * (int)permute_bytes(word, 0, 0x4440 + c);
      }
    }
    BARRIER();
  }
  if ($tall) {
    NO_UNROLL for (int y = top + team; y < bottom; y += $TEAMS) {
      int own[4] = {$HALF, $HALF, $HALF, $HALF};
      $sum_columns_first(CONTEXT, own, x, y);
      $store(CONTEXT, own, own_x, y);
    }
    return;
  }
  UNROLL for (int turn = 0; turn < $TURNS; ++turn) {
    if (top + turn * $TEAMS + team < bottom) $store(CONTEXT, sums[turn], own_x, top + turn * $TEAMS + team);
  }
}
