// Byte and conversion operations in plain OpenCL C.

// Each hexadecimal digit of the selector picks one of the eight bytes.
FUNCTION uint permute_bytes(uint low, uint high, uint selector) {
  const ulong bytes = upsample(high, low);
  uint result = 0;
  UNROLL for (int i = 0; i < 4; ++i) result |= (uint)(bytes >> (selector >> 4 * i & 7) * 8 & 255) << 8 * i;
  return result;
}

// The low word of a pair shifted right by `bits % 32`.
FUNCTION uint shift_pair(uint low, uint high, int bits) { return (uint)(upsample(high, low) >> (bits & 31)); }

// For values below 2^23.
FUNCTION float small_to_float(uint value) { return (float)(int)value; }
FUNCTION float byte_to_float(uint word, int i) { return small_to_float(word >> 8 * i & 255); }
FUNCTION float short_to_float(uint word, int i) { return small_to_float(word >> 16 * i & 65535); }

// To nearest even. What is not a number gives 0, and what is huge stays huge.
FUNCTION int round_to_int(float v) { return v == v ? (int)rint(v < -2e9f ? -2e9f : v > 2e9f ? 2e9f : v) : 0; }

// Saturates each. Oclgrind clamps integer vectors only between vectors.
FUNCTION uint pack_bytes(int a, int b, int c, int d) {
  return as_uint(convert_uchar4(clamp((int4)(a, b, c, d), (int4)0, (int4)255)));
}

#ifndef LOAD_HALF
#define LOAD_HALF(from) vload_half(0, from)
#define STORE_HALF(v, to) vstore_half_rte(v, 0, to)
#endif

FUNCTION float half_to_float(uint bits) {
  const ushort stored = bits;
  return LOAD_HALF((const half*)&stored);
}

FUNCTION uint float_to_half(float v) {
  ushort stored;
  STORE_HALF(v, (half*)&stored);
  return stored;
}

// 2^23 plus the sum of the bytes' absolute differences.
FUNCTION float biased_byte_distance(uint a, uint b) {
  const uint4 each = convert_uint4(abs_diff(as_uchar4(a), as_uchar4(b)));
  return as_float(0x4b000000u + each.x + each.y + each.z + each.w);
}

// Adds the two halves of `weights` times the low two bytes, or the high two.
FUNCTION uint add_low_products(uint sum, uint weights, uint bytes) {
  return sum + (weights & 65535) * (bytes & 255) + (weights >> 16) * (bytes >> 8 & 255);
}
FUNCTION uint add_high_products(uint sum, uint weights, uint bytes) { return add_low_products(sum, weights, bytes >> 16); }

// Good to a few units in the last place.
#if !ON_CPU
FUNCTION float fast_exp2(float v) { return exp2(v); }
FUNCTION float fast_log2(float v) { return log2(v); }
#endif
FUNCTION float fast_reciprocal(float v) { return 1.0f / v; }
FUNCTION float fast_inverse_root(float v) { return rsqrt(v); }
