// OpenCV's linear resize of 8-bit pixels, for any sizes. Its two weights take less to work out than to load, so it needs
// no tables. The part that is resized is the whole image, or with BOXED a box, or with GIVEN what the host says.
// It is a GPU's default where the plan knows no sizes: in batches, for boxes and for small images.
#if !IN_STRIPS
#define $source_height SRC_HEIGHT
#define $target_height DST_HEIGHT
#endif

typedef struct {
  float lead, step, step_rest;  // Two floats hold the step as well as OpenCV's double does.
  int low, last;
} $Axis;

typedef struct {
  int at[2];
  float weight[2];
} $Taps;

FUNCTION $Axis $span(float from, float to, int target) {
  const float low = floor(from), step = (to - from) / target;
  const $Axis axis = {from - low - 0.5f, step, fma(-step, (float)target, to - from) / target, (int)low, (int)ceil(to) - 1};
  return axis;
}

FUNCTION $Axis $axis(CONTEXT_PARAMS, bool down) {
#if BOXED
  READ_BOX(edges, $box, 2 * max(SRC_WIDTH, $source_height));
  return down ? $span(edges[1], edges[3], $target_height) : $span(edges[0], edges[2], DST_WIDTH);
#elif GIVEN
  const $Axis x = {-0.5f, $step_x, $step_rest_x, $low_x, $last_x}, y = {-0.5f, $step_y, $step_rest_y, $low_y, $last_y};
  return down ? y : x;
#else
  return down ? $span(0.0f, $source_height, $target_height) : $span(0.0f, SRC_WIDTH, DST_WIDTH);
#endif
}

FUNCTION $Taps $taps($Axis axis, int index, int source) {
  const float position = fma(index + 0.5f, axis.step, fma(index + 0.5f, axis.step_rest, axis.lead)), left = floor(position);
  $Taps taps;
  UNROLL for (int i = 0; i < 2; ++i) {
    // At an odd whole ratio every second tap has no weight, and its rows need not be fetched.
    const int at = clamp(axis.low + (int)left + (position > left ? i : 0), axis.low, axis.last);
    taps.at[i] = BOXED ? clamp(at, 0, source - 1) : at;
    taps.weight[i] = taps.at[i] != at ? 0.0f : i == 1 ? position - left : 1.0f - (position - left);
  }
  return taps;
}

FUNCTION $Taps $row_taps(CONTEXT_PARAMS, $Axis down, int y) {
#if IN_STRIPS
  $Taps taps = $taps(down, y + $target_above, $source_height);
  UNROLL for (int i = 0; i < 2; ++i) taps.at[i] = clamp(taps.at[i] - $source_above, 0, SRC_HEIGHT - 1);
  return taps;
#else
  return $taps(down, y, SRC_HEIGHT);
#endif
}

FUNCTION Pixel $blend(CONTEXT_PARAMS, $Taps x, $Taps y) {
  Pixel lines[2];
  UNROLL for (int j = 0; j < 2; ++j) {
    lines[j] = add_weighted(src_read(x.at[0], y.at[j]) * x.weight[0], x.weight[1], src_read(x.at[1], y.at[j]));
  }
  return add_weighted(lines[0] * y.weight[0], y.weight[1], lines[1]);
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  return $blend(CONTEXT, $taps($axis(CONTEXT, false), x, SRC_WIDTH), $row_taps(CONTEXT, $axis(CONTEXT, true), y));
}

#ifdef ROWS
// Neighbouring threads read neighbouring pixels, and each keeps its column's taps for ROWS rows. It loads for BUNCH of
// them before it stores any.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * 32 + THREAD % 32, top = (GROUP_Y * (THREADS / 32) + (uint)THREAD / 32) * ROWS;
  if (x >= DST_WIDTH) return;
  const $Taps across = $taps($axis(CONTEXT, false), x, SRC_WIDTH);
  const $Axis down = $axis(CONTEXT, true);
  NO_UNROLL for (int y = top; y < min(top + ROWS, DST_HEIGHT); y += BUNCH) {
    Pixel results[BUNCH];
    UNROLL for (int i = 0; i < BUNCH; ++i) results[i] = $blend(CONTEXT, across, $row_taps(CONTEXT, down, min(y + i, DST_HEIGHT - 1)));
    UNROLL for (int i = 0; i < BUNCH; ++i) {
      if (y + i < DST_HEIGHT) dst_write(x, y + i, results[i]);
    }
  }
}
#endif
