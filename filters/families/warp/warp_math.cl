// What the warps share. A `precise` or `taps` argument is a constant, and folds away.
typedef struct {
  float x, y;
} Position;

// A number as the sum of two floats, good to about 47 bits. Snapped positions must round as OpenCV's doubles do, and
// many devices have no doubles, or slow ones. Unless `precise` is set, only `high` is computed.
typedef struct {
  float high, low;
} Pair;

FUNCTION Pair pair(float high, float low) {
  const Pair result = {high, low};
  return result;
}
FUNCTION Pair single(float value) { return pair(value, 0.0f); }
#define PAIR_AT(array, i) pair((array)[2 * (i)], (array)[2 * (i) + 1])

FUNCTION Pair exact_sum(float a, float b) {
  const float sum = a + b, from_b = sum - a;
  return pair(sum, (a - (sum - from_b)) + (b - from_b));
}

FUNCTION Pair pair_add(bool precise, Pair a, Pair b) {
  if (!precise) return single(a.high + b.high);
  const Pair sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

FUNCTION Pair pair_multiply(bool precise, Pair a, Pair b) {
  const float product = a.high * b.high;
  if (!precise) return single(product);
  const float rest = fma(a.high, b.low, fma(a.low, b.high, fma(a.high, b.high, -product)));
  const float high = product + rest;
  return pair(high, rest - (high - product));
}

FUNCTION Pair pair_fma(bool precise, Pair a, Pair b, Pair c) {
  return precise ? pair_add(true, pair_multiply(true, a, b), c) : single(fma(a.high, b.high, c.high));
}

FUNCTION Pair pair_reciprocal(bool precise, Pair a) {
  const float rough = fast_reciprocal(a.high);
  if (!precise) return single(rough);
  const float guess = fma(rough, fma(-a.high, rough, 1.0f), rough);
  return exact_sum(guess, guess * fma(-a.low, guess, fma(-a.high, guess, 1.0f)));
}

// To nearest even, below 2e9. What is a tie but for the last few bits counts as one, as it mostly is in doubles.
FUNCTION int pair_round(Pair v) {
  const float rest = v.high - rint(v.high), noise = fabs(v.high) * 5e-14f;
  const int past_tie = (int)(rest == 0.5f && v.low > noise) - (int)(rest == -0.5f && v.low < -noise);
  return round_to_int(v.high) + round_to_int(v.low) + past_tie;
}

// The coordinate that is read: a whole one for a single tap, and otherwise in 32nds if it snaps.
FUNCTION float settle(int taps, bool snap, Pair v) {
  if (!snap || !(fabs(v.high) < 5e7f)) return taps == 1 ? rint(v.high) : v.high;
  const float steps = taps == 1 ? 1.0f : 32.0f;
  return (float)pair_round(pair(v.high * steps, v.low * steps)) * (1.0f / steps);
}

FUNCTION Position settled_position(int taps, bool snap, Pair x, Pair y) {
  const Position result = {settle(taps, snap, x), settle(taps, snap, y)};
  return result;
}

// The pixel at or before a settled coordinate, and how many taps come before that one.
FUNCTION float cell_of(int taps, float v) { return taps == 1 ? v : floor(v); }
#define TAPS_BEFORE(taps) (((taps)-1) / 2)

// sin(pi x) / (pi x) from -1 to 1, by its Taylor series.
FUNCTION float unit_sinc(float x) {
  const float s = x * x, high = fma(fma(fma(2.5312174e-07f, s, -6.97587366e-06f), s, 0.000148428793f), s, -0.00234608104f);
  return fma(fma(fma(fma(fma(high, s, 0.0261478478f), s, -0.190751824f), s, 0.811742425f), s, -1.64493407f), s, 1.0f);
}

// Of a tap at this distance. Those of eight taps add up to 1 only roughly.
FUNCTION float tap_weight(int taps, float distance) {
  const float d = fabs(distance);
  if (taps < 4) return taps == 1 ? 1.0f : 1.0f - d;
  if (taps == 8) {
    const float whole = rint(d), rest = d - whole, sign = whole == 1.0f || whole == 3.0f ? -1.0f : 1.0f;
    return unit_sinc(rest) * unit_sinc(0.25f * d) * (whole == 0.0f ? 1.0f : sign * rest * fast_reciprocal(d));
  }
  return d < 1.0f ? fma(fma(1.25f, d, -2.25f), d * d, 1.0f) : -0.75f * (d - 1.0f) * (d - 2.0f) * (d - 2.0f);
}

// Interpolates along one axis, at `t` past the cell.
FUNCTION Pixel mix_taps(int taps, const Pixel* values, float t) {
  if (taps == 1) return values[0];
  if (taps == 2) return add_weighted(values[0], t, values[1] - values[0]);
  if (taps == 8) {
    Pixel sum = splat(0.0f);
    float total = 0.0f;
    UNROLL for (int i = 0; i < taps; ++i) {
      const float weight = tap_weight(8, t + (float)(3 - i));
      sum = add_weighted(sum, weight, values[i]);
      total += weight;
    }
    return sum * fast_reciprocal(total);
  }
  const float u = 1.0f - t, outer = -0.75f * t * u;
  Pixel sum = values[0] * (outer * u);
  sum = add_weighted(sum, fma(fma(1.25f, t, -2.25f), t * t, 1.0f), values[1]);
  sum = add_weighted(sum, fma(fma(1.25f, u, -2.25f), u * u, 1.0f), values[2]);
  return add_weighted(sum, outer * t, values[3]);
}
