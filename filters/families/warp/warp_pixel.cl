#if ANTIALIAS
FUNCTION Pixel $averaged(CONTEXT_PARAMS, TapGrid grid) {
#if TAPS == 2
  return src_average(grid);
#else
  if ($src_BORDER == BORDER_CONSTANT && taps_miss(grid, SRC_WIDTH, SRC_HEIGHT, TAPS / 2.0f)) return $FILL;
  Pixel sum = splat(0.0f);
  FOR_EACH_TAP(grid, i, j) {
    const Tap tap = tap_at(grid, i, j);
    sum += $interpolated(CONTEXT, settled_position(TAPS, false, single(tap.x), single(tap.y)));
  }
  return sum * tap_share(grid);
#endif
}
#endif

// One pixel of a warp, wherever `$position` puts it.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
#if ANTIALIAS
  Footprint footprint;
  $footprint(CONTEXT, x, y, &footprint);
  if (shrinks(footprint)) return $averaged(CONTEXT, tap_grid(footprint));
#endif
  return $interpolated(CONTEXT, $position(CONTEXT, x, y));
}

#if ANTIALIAS && TAPS == 2
FUNCTION bool $quad(CONTEXT_PARAMS, int x, int y, Pixel* values) {
  Footprint footprint, other;
  if (!$footprint(CONTEXT, x, y, &footprint) || !shrinks(footprint)) return false;
  Tap centres[4];
  UNROLL for (int k = 0; k < 4; ++k) {
    $footprint(CONTEXT, x | k % 2, y | k / 2, &other);
    centres[k] = centre_of(other);
    values[k] = $FILL;
  }
  const TapGrid grid = around_quad(tap_grid(footprint), centres);
  if (!(src_holds(grid) & is_few(grid))) return $src_BORDER == BORDER_CONSTANT && taps_miss(grid, SRC_WIDTH, SRC_HEIGHT, 1.0f);
  src_average_inside(grid, centres, 4, values);
  return true;
}
#endif
