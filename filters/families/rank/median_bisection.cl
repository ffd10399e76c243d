// A median of any size and depth. Each pass over the window halves the range that the median lies in, and draws its
// ends in to values that the window holds.
#define $SIZE WINDOW_WIDTH
#define $RANK ($SIZE * $SIZE / 2)
#define $TAP(i, j) channel(src_at(x + (i) - ANCHOR_X, y + (j) - ANCHOR_Y), c)

// At least `low` and below `high`. Between floats it halves their count, so that 32 passes always suffice.
FUNCTION float $halfway(float low, float high) {
  if (!IS_FLOAT(SRC_DEPTH)) return floor(0.5f * (low + high));
  const int from = low < 0.0f ? -(int)as_uint(fabs(low)) : (int)as_uint(fabs(low));
  const int to = high < 0.0f ? -(int)as_uint(fabs(high)) : (int)as_uint(fabs(high));
  const int middle = from + (int)(((uint)to - (uint)from) / 2);
  return middle < 0 ? -as_float((uint)-middle) : as_float((uint)middle);
}

// A NaN is never at or below a pivot, and so counts as +infinity.
FUNCTION float $select(CONTEXT_PARAMS, int x, int y, int c) {
  float low = INFINITY, high = -INFINITY;
  NO_UNROLL for (int j = 0; j < $SIZE; ++j) {
    NO_UNROLL for (int i = 0; i < $SIZE; ++i) {
      const float value = fmin($TAP(i, j), INFINITY);
      low = fmin(low, value), high = fmax(high, value);
    }
  }
  NO_UNROLL for (int pass = 0; pass < 32 && low < high; ++pass) {
    const float pivot = $halfway(low, high);
    int count = 0;
    float under = low, over = high;
    NO_UNROLL for (int j = 0; j < $SIZE; ++j) {
      NO_UNROLL for (int i = 0; i < $SIZE; ++i) {
        const float value = $TAP(i, j);
        const bool is_under = value <= pivot;
        count += is_under;
        under = is_under ? fmax(under, value) : under;
        over = is_under ? over : fmin(over, value);
      }
    }
    low = count <= $RANK ? over : count == $RANK + 1 ? under : low;
    high = count > $RANK ? under : count == $RANK ? over : high;
  }
  return low;
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel result = splat(0.0f);
  NO_UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) result = with_channel(result, c, $select(CONTEXT, x, y, c));
  return result;
}
