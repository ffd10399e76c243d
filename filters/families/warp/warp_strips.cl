// For CPU devices: one thread makes a block row by row. It places a row's pixels in a loop that becomes vector
// instructions, and then mixes each pixel's taps with all channels at once.
// It is a CPU's default for warps without antialiasing.
FUNCTION Pixel $interior(CONTEXT_PARAMS, int left, int top, float across, float down) {
  Pixel rows[TAPS], taps[TAPS];
  UNROLL for (int j = 0; j < TAPS; ++j) {
    UNROLL for (int i = 0; i < TAPS; ++i) taps[i] = src_read_loosely(left + i, top + j);
    rows[j] = mix_taps(TAPS, taps, across);
  }
  return mix_taps(TAPS, rows, down);
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * BLOCK_WIDTH, count = min(BLOCK_WIDTH, DST_WIDTH - x), top = GROUP_Y * BLOCK_HEIGHT;
  const float low = TAPS_BEFORE(TAPS), right = SRC_WIDTH - TAPS / 2 - 1, bottom = SRC_HEIGHT - TAPS / 2;
  // A pixel whose taps are not all inside has no first column, and keeps its position instead of the fractions.
  int columns[BLOCK_WIDTH], rows[BLOCK_WIDTH];
  float across[BLOCK_WIDTH], down[BLOCK_WIDTH], row[BLOCK_WIDTH * DST_CHANNELS + 4];
  NO_UNROLL for (int y = top; y < min(top + BLOCK_HEIGHT, DST_HEIGHT); ++y) {
    NO_UNROLL for (int i = 0; i < ROUND_UP(count, LANES); ++i) {
      const Position p = $position(CONTEXT, x + i, y);
      const bool inside = (p.x >= low) & (p.x < right) & (p.y >= low) & (p.y < bottom);
      const Position cell = {inside ? cell_of(TAPS, p.x) : 0.0f, inside ? cell_of(TAPS, p.y) : 0.0f};
      columns[i] = inside ? (int)cell.x - TAPS_BEFORE(TAPS) : -1;
      rows[i] = (int)cell.y - TAPS_BEFORE(TAPS);
      across[i] = p.x - cell.x, down[i] = p.y - cell.y;
    }
    NO_UNROLL for (int i = 0; i < count; ++i) {
      const Position p = {across[i], down[i]};
      put_loosely(DST_CHANNELS, row, i, columns[i] >= 0 ? $interior(CONTEXT, columns[i], rows[i], p.x, p.y) : $interpolated(CONTEXT, p));
    }
    dst_store_row(row, x, count, y);
  }
}
