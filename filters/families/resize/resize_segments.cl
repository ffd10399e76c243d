// Shrinks a thin image along one axis, by so much that a table of every weight would cost far more than the sums. A
// group gives one pixel. Its window is cut into SEGMENTS, within each of which the weights lie on a straight line.
// It wins on every device where it applies.

// Kahan's sum. An infinity must stay one, though what was lost beside it is not a number.
FUNCTION void $add(Pixel* sum, Pixel* lost, Pixel term) {
  const Pixel mended = term - *lost, next = *sum + mended, error = next - *sum - mended;
  EACH_CHANNEL(*lost, DST_CHANNELS, fabs(channel(error, c)) < INFINITY ? channel(error, c) : 0.0f);
  *sum = next;
}

FUNCTION Pixel $sum_segments(CONTEXT_PARAMS, int x, int y) {
  Pixel sum = splat(0.0f), lost = sum;
  NO_UNROLL for (int segment = THREAD; segment < SEGMENTS; segment += THREADS) {
    uint line[4];  // The first pixel, their count, the first weight and the slope.
    load_global(line, $segments + (($down ? y : x) * SEGMENTS + segment) * 4, 4);
    NO_UNROLL for (int i = 0; i < (int)line[1]; ++i) {
      const int at = line[0] + i;
      float weight = fma((float)i, as_float(line[3]), as_float(line[2]));
      if (FIXED) weight = rint(weight * 0x1p22f) * 0x1p-22f;
      if (weight != 0.0f) $add(&sum, &lost, src_read($down ? x : at, $down ? at : y) * weight);
    }
  }
  return sum;
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X, y = min(GROUP_Y, DST_HEIGHT - 1);
  const Pixel own = $sum_segments(CONTEXT, x, y);
  UNROLL for (int c = 0; c < 4; ++c) shared[4 * THREAD + c] = as_uint(channel(own, c));
  BARRIER();
  if (THREAD == 0 && GROUP_Y < DST_HEIGHT) {
    Pixel sum = splat(0.0f), lost = sum;
    NO_UNROLL for (int i = 0; i < 4 * THREADS; i += 4) {
      $add(&sum, &lost, pixel(as_float(shared[i]), as_float(shared[i + 1]), as_float(shared[i + 2]), as_float(shared[i + 3])));
    }
    dst_write(x, y, sum);
  }
}
