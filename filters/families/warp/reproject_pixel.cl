// One pixel of a reprojection.
#define $FILL PIXEL_OF($src_fill)

// Interpolates across any seam.
FUNCTION Pixel $seamless(CONTEXT_PARAMS, $Landing landing) {
  const float x = landing.footprint.x, y = landing.footprint.y;
  if (!(landing.seen && x > -TAPS && y > -TAPS && x < SRC_WIDTH + TAPS && y < SRC_HEIGHT + TAPS)) return $FILL;
  const int left = (int)cell_of(TAPS, settle(TAPS, false, single(x))) - TAPS_BEFORE(TAPS);
  const int top = (int)cell_of(TAPS, settle(TAPS, false, single(y))) - TAPS_BEFORE(TAPS);
#if TAPS == 2 && FROM != CUBEMAP
  // Unrolled, so that the four loads are on their way at once.
  Pixel taps[4];
  UNROLL for (int k = 0; k < 4; ++k) taps[k] = $neighbour(CONTEXT, landing.face, left + k % 2, top + k / 2);
  const Pixel rows[2] = {mix_taps(2, taps, x - (float)left), mix_taps(2, taps + 2, x - (float)left)};
  return mix_taps(2, rows, y - (float)top);
#else
  Pixel sum = splat(0.0f);
  float total = 0.0f;
  NO_UNROLL for (int row = top; row < top + TAPS; ++row) {
    const float row_weight = tap_weight(TAPS, (float)row - y);
    NO_UNROLL for (int column = left; column < left + TAPS; ++column) {
      const float weight = row_weight * tap_weight(TAPS, (float)column - x);
      sum = add_weighted(sum, weight, $neighbour(CONTEXT, landing.face, column, row));
      total += weight;
    }
  }
  return TAPS == 8 ? sum * fast_reciprocal(total) : sum;
#endif
}

// Follows each tap's own ray, which is right at seams, poles and horizons too.
FUNCTION Pixel $traced(CONTEXT_PARAMS, int x, int y, TapCounts counts) {
  const Footprint own = {0.0f, 0.0f, 1.0f, 0.0f, 0.0f, 1.0f};
  const TapGrid grid = lay_taps(counts, own);
  Pixel sum = splat(0.0f);
  FOR_EACH_TAP(grid, i, j) sum += $seamless(CONTEXT, $landing(CONTEXT, x, y, tap_at(grid, i, j).x, tap_at(grid, i, j).y));
  return sum * tap_share(grid);
}

FUNCTION TapCounts $count_taps(Footprint f) {
  const TapCounts one = {1.0f, 1.0f, 0.0f, false};
  if (!ANTIALIAS) return one;
  if (FROM != EQUIRECT) return count_taps(f, MOST_TAPS);
  // Near a pole, a panorama's rows repeat each colour many times, and few taps find them all.
  const float most = fma(squared_length(f.across_y, f.down_y), 32.0f, 32.0f);
  TapCounts counts = count_taps(f, fmin(most, MOST_TAPS));
  counts.sparse &= most > MOST_TAPS;
  return counts;
}

// Of the centre of the pixel's quad. Says whether parallelograms with its sides stand for the quad's footprints.
FUNCTION bool $quad_landing(CONTEXT_PARAMS, int x, int y, $Landing* landing) {
  *landing = $landing(CONTEXT, x, y, x & 1 ? -0.5f : 0.5f, y & 1 ? -0.5f : 0.5f);
#if TO == CUBEMAP
  if ($to_side % 2 == 1 && ((x | 1) % $to_side == 0 || (y | 1) % $to_side == 0)) return false;
#endif
  return landing->seen & (landing->bend < 1.0f / (32 * 32));
}

FUNCTION bool $misses(CONTEXT_PARAMS, TapGrid grid) {
  return $FROM_CAMERA && taps_miss(grid, SRC_WIDTH, SRC_HEIGHT, TAPS + grid.reach_x + grid.reach_y);
}

#if TAPS == 2
// As `src_average_inside`, in one face. Says whether the taps meet no seam, and gives nothing if they do.
FUNCTION bool $averaged(CONTEXT_PARAMS, int face, TapGrid grid, Tap* centres, int count, Pixel* means) {
#if FROM == CUBEMAP
  if (!taps_within(grid, $from_side - 1.0f, $from_side - 1.0f)) return false;
  const float left = (float)(face_cell($from_columns, face) * $from_side), top = (float)(face_cell($from_rows, face) * $from_side);
  grid.steps.x += left, grid.steps.y += top;
  UNROLL for (int k = 0; k < count; ++k) centres[k].x += left, centres[k].y += top;
#endif
  if (!src_holds(grid)) return false;
  src_average_inside(grid, centres, count, means);
  return true;
}

FUNCTION bool $quad(CONTEXT_PARAMS, int x, int y, Pixel* values) {
  $Landing quad;
  if (!$quad_landing(CONTEXT, x, y, &quad)) return false;
  const Footprint f = quad.footprint;
  Tap centres[4];
  UNROLL for (int k = 0; k < 4; ++k) {
    const float across = k % 2 - 0.5f, down = k / 2 - 0.5f;
    centres[k].x = fma(across, f.across_x, fma(down, f.down_x, f.x));
    centres[k].y = fma(across, f.across_y, fma(down, f.down_y, f.y));
    values[k] = $FILL;
  }
  // Those are within a 500th of a footprint in a large result, which 8-bit pixels do not show.
  if (!(ANTIALIAS && MAY_ESTIMATE && quad.bend < 1.0f / (256 * 256))) {
    UNROLL for (int k = 0; k < 4; ++k) {
      const $Landing own = $landing(CONTEXT, x + k % 2, y + k / 2, 0.0f, 0.0f);
      if (!own.seen || own.face != quad.face) return false;
      centres[k] = centre_of(own.footprint);
    }
  }
  const TapGrid grid = around_quad(lay_taps($count_taps(f), f), centres);
  return $misses(CONTEXT, grid) || (is_few(grid) && $averaged(CONTEXT, quad.face, grid, centres, 4, values));
}
#endif

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  const $Landing own = $landing(CONTEXT, x, y, 0.0f, 0.0f);
  if (!own.seen) return $FILL;
  $Landing quad;
  const bool shared = ANTIALIAS && $quad_landing(CONTEXT, x, y, &quad) && quad.face == own.face;
  Footprint f = shared ? quad.footprint : own.footprint;
  f.x = own.footprint.x, f.y = own.footprint.y;
  if (!ANTIALIAS) f.across_x = f.across_y = f.down_x = f.down_y = 0.0f;
  const TapCounts counts = $count_taps(f);
  const TapGrid grid = lay_taps(counts, f);
  if ($misses(CONTEXT, grid)) return $FILL;
#if TAPS == 2
  Tap centre = centre_of(f);
  Pixel mean;
  if ((!ANTIALIAS || own.bend < 1.0f / (16 * 16)) && $averaged(CONTEXT, own.face, grid, &centre, 1, &mean)) return mean;
#endif
  return $traced(CONTEXT, x, y, counts);
}
