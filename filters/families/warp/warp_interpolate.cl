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
