// Tensor-core products of a 16-row matrix `a` and an 8-column matrix `b`, added to `sums`. A warp does each together.
// With g = lane / 4 and t = lane % 4, a lane holds rows g and g + 8 of `a`, column g of `b`, and of the sums rows g and
// g + 8 in columns 2t and 2t + 1. mma.hpp says which depths it holds.
FUNCTION void multiply_bytes_32(int* sums, const uint* a, uint b0, uint b1) {
  asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

FUNCTION void multiply_bytes_16(int* sums, const uint* a, uint b) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) : "r"(a[0]), "r"(a[1]), "r"(b));
}

FUNCTION void multiply_by_signed_bytes(int* sums, const uint* a, uint b0, uint b1) {
  asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

FUNCTION void multiply_halves(float* sums, const uint* a, uint b0, uint b1) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

FUNCTION uint pack_halves(float low, float high) {
  uint result;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(result) : "f"(high), "f"(low));
  return result;
}

// Bytes 2i and 2i + 1 of a word as subnormal halves, each 2^-24 of its value.
FUNCTION uint bytes_as_halves(uint word, int i) { return permute_bytes(word, 0, i == 0 ? 0x4140 : 0x4342); }

// A lane's part of matrix `index` in a table that mma.hpp laid out.
FUNCTION void load_matrix(uint* a, GLOBAL const uint* table, int index) {
  load_global(a, table + (uint)(index * 128 + THREAD % 32 * 4), 4);
}

#define WARP_BARRIER() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
