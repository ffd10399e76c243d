// One pixel of a reprojection.
#define $FILL PIXEL_OF($src_fill)

// Interpolates across any seam.
FUNCTION Pixel $seamless(CONTEXT_PARAMS, $Landing landing) {
  const float x = landing.footprint.x, y = landing.footprint.y;
  if (!(landing.seen && x > -TAPS && y > -TAPS && x < SRC_WIDTH + TAPS && y < SRC_HEIGHT + TAPS)) return $FILL;
  const int left = (int)cell_of(TAPS, settle(TAPS, false, single(x))) - TAPS_BEFORE(TAPS);
  const int top = (int)cell_of(TAPS, settle(TAPS, false, single(y))) - TAPS_BEFORE(TAPS);
  Pixel sum = splat(0.0f);
  NO_UNROLL for (int row = top; row < top + TAPS; ++row) {
    const float weight = tap_weight(TAPS, (float)row - y);
    NO_UNROLL for (int column = left; column < left + TAPS; ++column) {
      sum = add_weighted(sum, weight * tap_weight(TAPS, (float)column - x), $neighbour(CONTEXT, landing.face, column, row));
    }
  }
  return sum;
}

// Follows each tap's own ray, which is right at seams, poles and horizons too.
FUNCTION Pixel $traced(CONTEXT_PARAMS, int x, int y, TapCounts counts) {
  const Footprint own = {0.0f, 0.0f, 1.0f, 0.0f, 0.0f, 1.0f};
  const TapGrid grid = lay_taps(counts, own);
  Pixel sum = splat(0.0f);
  FOR_EACH_TAP(grid, i, j) {
    const Tap tap = tap_at(grid, i, j);
    Beam beam;
    const bool has_ray = $beam(CONTEXT, x, y, tap.x, tap.y, &beam);
    sum += has_ray ? $seamless(CONTEXT, $land(CONTEXT, beam)) : $FILL;
  }
  return sum * tap_share(grid);
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Beam beam;
  if (!$beam(CONTEXT, x, y, 0.0f, 0.0f, &beam)) return $FILL;
  if (!ANTIALIAS) beam.across = beam.down = splat(0.0f);
  const $Landing landing = $land(CONTEXT, beam);
  if (!landing.seen) return $FILL;
  const TapCounts one = {1.0f, 1.0f, 0.0f, false};
  const TapCounts counts = ANTIALIAS ? count_taps(landing.footprint) : one;
  TapGrid grid = lay_taps(counts, landing.footprint);
  if ($FROM_CAMERA && taps_miss(grid, SRC_WIDTH, SRC_HEIGHT, TAPS + grid.reach_x + grid.reach_y)) return $FILL;
#if TAPS == 2
  // Most footprints meet no seam, and are parallelograms to a tenth of a pixel.
  const float reach = fmax(grid.reach_x, grid.reach_y);
  bool plain = (ray_norm(beam.across) + ray_norm(beam.down)) * landing.curvature * reach * reach < 0.01f;
#if FROM == CUBEMAP
  plain = plain & taps_within(grid, $from_side - 1.0f, $from_side - 1.0f);
  grid.steps.x += (float)(face_cell($from_columns, landing.face) * $from_side);
  grid.steps.y += (float)(face_cell($from_rows, landing.face) * $from_side);
#endif
  if (plain & src_holds(grid)) return src_average_inside(grid);
#endif
  return $traced(CONTEXT, x, y, counts);
}
