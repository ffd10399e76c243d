// What the 256 threads of a collective kernel work together with.
#if DOUBLES
typedef double Real;
#else
typedef float Real;
#endif

#if CUDA
#define atomic_add atomicAdd
#define atomic_max atomicMax
#define atomic_cmpxchg atomicCAS
#define popcount __popc
#define clz __clz
#endif

FUNCTION int whole_in(Pixel p) { return (int)as_uint(p.x); }
FUNCTION Pixel whole_pixel(int v) { return pixel(as_float((uint)v), 0.0f, 0.0f, 0.0f); }
FUNCTION int ones_in(uint bits) { return (int)popcount(bits); }
// Of bits that are not all 0.
FUNCTION int highest_bit(uint bits) { return 31 - (int)clz(bits); }
FUNCTION int lowest_bit(uint bits) { return highest_bit(bits & (0u - bits)); }
FUNCTION long larger(long a, long b) { return a > b ? a : b; }

// ---- Every thread of the group must call these.
FUNCTION long group_max(long v, SHARED uint* shared) {
  SHARED long* each = (SHARED long*)shared;
  each[THREAD] = v;
  BARRIER();
  if (THREAD < 16) {
    long most = v;
    for (int i = 1; i < 16; ++i) most = larger(most, each[THREAD + 16 * i]);
    each[256 + THREAD] = most;
  }
  BARRIER();
  for (int i = 0; i < 16; ++i) v = larger(v, each[256 + i]);
  BARRIER();
  return v;
}

// The sum over the threads before this one.
FUNCTION long group_prefix(long v, long* total, SHARED uint* shared) {
  SHARED long* each = (SHARED long*)shared;
  // Turned, so that the threads that add sixteen neighbours each use different banks.
  const int own = THREAD % 16 * 16 + THREAD / 16;
  each[own] = v;
  BARRIER();
  if (THREAD < 16) {
    long sum = 0;
    for (int i = 0; i < 16; ++i) {
      const long next = each[THREAD + 16 * i];
      each[THREAD + 16 * i] = sum;
      sum += next;
    }
    each[256 + THREAD] = sum;
  }
  BARRIER();
  long before = each[own], all = 0;
  for (int i = 0; i < 16; ++i) {
    before += i < THREAD / 16 ? each[256 + i] : 0;
    all += each[256 + i];
  }
  *total = all;
  BARRIER();
  return before;
}

// ---- A column of a value: three floats whose sum is the number, in each channel.
#define NEW_COLUMN(name) Pixel name[3] = {splat(0.0f), splat(0.0f), splat(0.0f)}
#define WRITE_COLUMN(x, column) UNROLL for (int r_ = 0; r_ < 3; ++r_) dst_write(x, r_, (column)[r_])

FUNCTION void put_real(Pixel* column, int c, Real v) {
  UNROLL for (int r = 0; r < 3; ++r) {
    const float part = (float)v;
    column[r] = with_channel(column[r], c, part);
    v = fabs(part) < INFINITY ? v - part : 0;
  }
}

FUNCTION void put_whole(Pixel* column, int c, long v) {
  UNROLL for (int r = 0; r < 3; ++r) {
    const float part = (float)v;
    column[r] = with_channel(column[r], c, part);
    v -= (long)part;
  }
}
