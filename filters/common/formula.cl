// One expression for every channel. The stage defines $FORMULA; $IMAGES, the parameters; and $TERMS, its names.
#if BITS
typedef uint $Number;
FUNCTION uint $number(int depth, float v) {
  return SAMPLE_BYTES(depth) == 4 ? as_uint(v) : (uint)small_to_int(v);
}
FUNCTION float $sample(uint bits) {
  return from_bits(DST_DEPTH, SAMPLE_BYTES(DST_DEPTH) == 4 ? bits : bits & (DST_DEPTH == U8 ? 255 : 65535));
}
#elif WHOLE
typedef long $Number;
FUNCTION long $number(int depth, float v) { return depth == S32 ? (int)as_uint(v) : (int)v; }
FUNCTION float $sample(long v) {
  const int clamped = v < -2147483648L ? -2147483648L : v > 2147483647L ? 2147483647L : v;
  return DST_DEPTH == S32 ? as_float((uint)clamped) : (float)clamped;
}
#else
typedef float $Number;
FUNCTION float $number(int depth, float v) { return numbers_in(depth, splat(v)).x; }
FUNCTION float $sample(float v) { return holding(DST_DEPTH, splat(v)).x; }
#endif

// For a whole divisor. One correction rounds as a division does, in a third of its time.
FUNCTION float $over_whole(float dividend, float divisor) {
  const float held = fmin(dividend, 1e30f), reciprocal = fast_reciprocal(divisor), guess = held * reciprocal;
  return fma(fma(-guess, divisor, held), reciprocal, guess);
}

// A parameter that lies on the device, as the host would have prepared it. `fit` is a `Term::Fit`.
FUNCTION $Number $fitted(float v, int fit) {
  if (!IS_FLOAT(IN0_DEPTH) && fit != 0) v = fit == 1 ? rint(v) : fit == 3 ? ceil(v) : fit == 4 && v != floor(v) ? INFINITY : floor(v);
  if (BITS) return $number(IN0_DEPTH, round_sample(IN0_DEPTH, holding(IN0_DEPTH, splat(v)).x));
  return WHOLE ? rint(clamp(v, -8589934592.0f, 8589934592.0f)) : v;
}

#if BITS || WHOLE
// An integer travels as two floats: its 65536s, and the rest.
#define $FROM_HOST(array) ((long)(array)[c + 4] * 65536 + (long)(array)[c])
#else
#define $FROM_HOST(array) (array)[c]
#endif
// `row` is the length of a parameter on the device, or 0.
#define $ARGUMENT(array, row, fit) (row > 0 ? $fitted((array)[c < row ? c : 0], fit) : $FROM_HOST(array))

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y $IMAGES) {
  Pixel result = in0;
  bool all_true = true;
  UNROLL for (int c = 0; c < COMPUTED; ++c) {
    $TERMS
#if MASK
    const bool is_true = $FORMULA;
    all_true &= is_true;
    result = with_channel(result, c, is_true ? 255.0f : 0.0f);
#else
    result = with_channel(result, c, $sample($FORMULA));
#endif
  }
  return MASK && DST_CHANNELS == 1 ? splat(all_true ? 255.0f : 0.0f) : result;
}
