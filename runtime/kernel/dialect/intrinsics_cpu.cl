// What a CPU does otherwise than intrinsics_portable.cl. Its compiler turns a loop over pixels into vector instructions
// only if the loop calls nothing and computes with single samples, so all this is in plain scalar arithmetic.

// PoCL's own scalar forms of these take dozens of instructions and several branches.
#ifdef __SSE4_1__
#if __has_builtin(__builtin_elementwise_roundeven)
#undef floor
#undef ceil
#undef rint
#define floor(v) __builtin_elementwise_floor(v)
#define ceil(v) __builtin_elementwise_ceil(v)
#define rint(v) __builtin_elementwise_roundeven(v)
#endif
#endif

#ifdef __F16C__
#define LOAD_HALF(from) __builtin_load_halff(from)
#define STORE_HALF(v, to) __builtin_store_halff(v, to)
#endif

FUNCTION float fast_exp2(float v) {
  v = v < -127.0f ? -127.0f : v;
  v = v > 128.0f ? 128.0f : v;
  const float shifted = v + (12582912.0f + 127.0f), f = v - (shifted - (12582912.0f + 127.0f));
  const float high = fma(fma(0.00132646516f, f, 0.00967151858f), f, 0.0555073395f);
  return fma(fma(fma(high, f, 0.240222424f), f, 0.693147004f), f, 1.0f) * as_float(as_uint(shifted) << 23);
}

// Of a positive number that is not denormal.
FUNCTION float fast_log2(float v) {
  // The mantissa lies between the square roots of 1/2 and 2.
  const uint whole = (as_uint(v) - 0x3f3504f3) & 0xff800000;
  const float mantissa = as_float(as_uint(v) - whole), s = (mantissa - 1.0f) / (mantissa + 1.0f), square = s * s;
  const float logarithm = fma(fma(fma(0.598975301f, square, 0.961470783f), square, 2.88539124f), s, (float)((int)whole >> 23));
  return v < INFINITY ? logarithm : v;
}
