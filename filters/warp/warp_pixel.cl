// Whether the result at this position is the constant border alone.
FUNCTION bool $is_fill(CONTEXT_PARAMS, Position p) {
  return $src_BORDER == BORDER_CONSTANT && !((p.x >= -(TAPS / 2)) & (p.x < SRC_WIDTH + TAPS_BEFORE(TAPS)) &
                                             (p.y >= -(TAPS / 2)) & (p.y < SRC_HEIGHT + TAPS_BEFORE(TAPS)));
}

#if $src_BORDER == BORDER_CONSTANT
#define $FILL PIXEL_OF($src_fill)
#else
#define $FILL splat(0.0f)
#endif

FUNCTION Pixel $interpolated(CONTEXT_PARAMS, Position p) {
  if ($is_fill(CONTEXT, p)) return $FILL;
#if TAPS == 2
  return src_sample(p.x, p.y);
#else
  const float across = fmin(fmax(p.x, -1e9f), 1e9f), down = fmin(fmax(p.y, -1e9f), 1e9f);
  const float left = cell_of(TAPS, across), top = cell_of(TAPS, down);
  Pixel rows[TAPS] = {splat(0.0f)}, taps[TAPS];
  // Rows move up by one in each turn, so that the loop need not be unrolled to index them.
  NO_UNROLL for (int j = 0; j < TAPS; ++j) {
    UNROLL for (int i = 1; i < TAPS; ++i) rows[i - 1] = rows[i];
    UNROLL for (int i = 0; i < TAPS; ++i) {
      taps[i] = src_at((int)left - TAPS_BEFORE(TAPS) + i, (int)top - TAPS_BEFORE(TAPS) + j);
    }
    rows[TAPS - 1] = mix_taps(TAPS, taps, across - left);
  }
  return mix_taps(TAPS, rows, down - top);
#endif
}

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
