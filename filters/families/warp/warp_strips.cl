// For CPU devices: one thread makes a block row by row. It places a row's pixels in a loop that becomes vector
// instructions, and then mixes each pixel's taps with all channels at once.
// It is a CPU's default for warps without antialiasing.

// For one axis of a row's pixels. Eight weights are dear enough to be worked out ahead, with the reciprocal of their sum.
typedef struct {
  int first[BLOCK_WIDTH];
  float fraction[BLOCK_WIDTH], weights[TAPS == 8 ? 9 : 1][BLOCK_WIDTH];
} $Taps;

FUNCTION void $weigh($Taps* taps, int count) {
#if TAPS == 8
  float* total = taps->weights[8];
  NO_UNROLL for (int i = 0; i < count; ++i) total[i] = 0.0f;
  NO_UNROLL for (int k = 0; k < 8; ++k) {
    float weights[BLOCK_WIDTH];
    NO_UNROLL for (int i = 0; i < count; ++i) total[i] += weights[i] = tap_weight(8, taps->fraction[i] + (float)(3 - k));
    NO_UNROLL for (int i = 0; i < count; i += LANES) put_lanes(taps->weights[k] + i, get_lanes(weights + i));
  }
  NO_UNROLL for (int i = 0; i < count; ++i) total[i] = fast_reciprocal(total[i]);
#endif
}

// As `mix_taps`, for pixel `i`.
FUNCTION Pixel $mixed(const Pixel* values, const $Taps* taps, int i) {
#if TAPS == 8
  Pixel sum = splat(0.0f);
  UNROLL for (int k = 0; k < 8; ++k) sum = add_weighted(sum, taps->weights[k][i], values[k]);
  return sum * taps->weights[8][i];
#else
  return mix_taps(TAPS, values, taps->fraction[i]);
#endif
}

FUNCTION Pixel $interior(CONTEXT_PARAMS, const $Taps* across, const $Taps* down, int i) {
  Pixel rows[TAPS], values[TAPS];
  UNROLL for (int j = 0; j < TAPS; ++j) {
    UNROLL for (int k = 0; k < TAPS; ++k) values[k] = src_read_loosely(across->first[i] + k, down->first[i] + j);
    rows[j] = $mixed(values, across, i);
  }
  return $mixed(rows, down, i);
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * BLOCK_WIDTH, count = min(BLOCK_WIDTH, DST_WIDTH - x), top = GROUP_Y * BLOCK_HEIGHT;
  const float low = TAPS_BEFORE(TAPS), right = SRC_WIDTH - TAPS / 2 - 1, bottom = SRC_HEIGHT - TAPS / 2;
  // A pixel whose taps are not all inside has no first column, and keeps its position instead of the fractions.
  $Taps across, down;
  float row[BLOCK_WIDTH * DST_CHANNELS + 4];
  NO_UNROLL for (int y = top; y < min(top + BLOCK_HEIGHT, DST_HEIGHT); ++y) {
    NO_UNROLL for (int i = 0; i < ROUND_UP(count, LANES); ++i) {
      const Position p = $position(CONTEXT, x + i, y);
      const bool inside = (p.x >= low) & (p.x < right) & (p.y >= low) & (p.y < bottom);
      const Position cell = {inside ? cell_of(TAPS, p.x) : 0.0f, inside ? cell_of(TAPS, p.y) : 0.0f};
      across.first[i] = inside ? (int)cell.x - TAPS_BEFORE(TAPS) : -1;
      down.first[i] = (int)cell.y - TAPS_BEFORE(TAPS);
      across.fraction[i] = p.x - cell.x, down.fraction[i] = p.y - cell.y;
    }
    $weigh(&across, ROUND_UP(count, LANES)), $weigh(&down, ROUND_UP(count, LANES));
    NO_UNROLL for (int i = 0; i < count; ++i) {
      const Position p = {across.fraction[i], down.fraction[i]};
      put_loosely(DST_CHANNELS, row, i, across.first[i] >= 0 ? $interior(CONTEXT, &across, &down, i) : $interpolated(CONTEXT, p));
    }
    dst_store_row(row, x, count, y);
  }
}
