// Byte and conversion instructions of NVIDIA GPUs. intrinsics_portable.cl says what each does.
FUNCTION uint permute_bytes(uint low, uint high, uint selector) {
  uint result;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
  return result;
}

FUNCTION uint shift_pair(uint low, uint high, int bits) {
  uint result;
  asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(bits));
  return result;
}

// Conversion instructions run at an eighth of the rate, so integers are placed in the mantissa of 2^23 instead.
FUNCTION float small_to_float(uint value) { return as_float(value | 0x4b000000u) - 8388608.0f; }
FUNCTION float byte_to_float(uint word, int i) {
  return as_float(permute_bytes(word, 0x4b000000u, 0x7440 + i)) - 8388608.0f;
}
FUNCTION float short_to_float(uint word, int i) {
  return as_float(permute_bytes(word, 0x4b000000u, 0x7410 + 0x22 * i)) - 8388608.0f;
}

FUNCTION int round_to_int(float v) {
  int result;
  asm("cvt.rni.s32.f32 %0, %1;" : "=r"(result) : "f"(v));
  return result;
}

FUNCTION uint pack_bytes(int a, int b, int c, int d) {
  uint result;
  asm("{ .reg .u32 high; cvt.pack.sat.u8.s32.b32 high, %4, %3, 0; cvt.pack.sat.u8.s32.b32 %0, %2, %1, high; }"
      : "=r"(result) : "r"(a), "r"(b), "r"(c), "r"(d));
  return result;
}

FUNCTION float half_to_float(uint bits) {
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"((ushort)bits));
  return result;
}

FUNCTION uint float_to_half(float v) {
  ushort result;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result) : "f"(v));
  return result;
}

FUNCTION float biased_byte_distance(uint a, uint b) {
  uint result;
  asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(0x4b000000u));
  return as_float(result);
}

FUNCTION uint add_low_products(uint sum, uint weights, uint bytes) {
  asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  return sum;
}

FUNCTION uint add_high_products(uint sum, uint weights, uint bytes) {
  asm("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  return sum;
}

FUNCTION float fast_exp2(float v) {
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(v));
  return result;
}

FUNCTION float fast_log2(float v) {
  float result;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(v));
  return result;
}

FUNCTION float fast_reciprocal(float v) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(v));
  return result;
}

FUNCTION float fast_inverse_root(float v) {
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(v));
  return result;
}

#if ASYNC_COPIES
// Copies 16 bytes past the registers. A thread's copies are done after `finish_copies`.
FUNCTION void start_copy(SHARED uint* to, GLOBAL const uchar* from) {
#if CUDA
  const uint address = __cvta_generic_to_shared(to);
#else
  const uint address = (uint)(size_t)to;
#endif
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(address), "l"(from) : "memory");
}

FUNCTION void finish_copies() { asm volatile("cp.async.wait_all;" : : : "memory"); }
#endif
