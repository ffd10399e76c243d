// What measure_parts.cl and measure_fold.cl share. Each of FIELDS totals is gathered over all threads.
// Sums have a field for each channel, then one for each channel's squares if they are needed, and last the count.
// Extremes have the least key of each channel, then that of its inverted ranks, and last the image's width. A key is a
// sample's rank above its pixel's index.
#define SUM 0
#define MEAN 1
#define MEAN_DEVIATION 2
#define MIN_MAX 3
#define NON_ZERO 4
#define NORM_1 5
#define NORM_2 6
#define NORM_2_SQUARED 7
#define NORM_INFINITY 8

#if WHOLE
typedef long Total;
#else
typedef Real Total;
#endif

#if EXTREMES
#define NO_TOTAL 0x7fffffffffffffffL
FUNCTION Total $join(Total a, Total b) { return a < b ? a : b; }
#else
#define NO_TOTAL 0
FUNCTION Total $join(Total a, Total b) { return a + b; }
#endif

// Orders the bits of floats as integers, and is its own inverse.
FUNCTION int $float_rank(int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; }

// Leaves field k in all[k * THREADS].
FUNCTION void $gather(const Total* own, SHARED Total* all) {
  UNROLL for (int k = 0; k < FIELDS; ++k) all[k * THREADS + THREAD] = own[k];
  BARRIER();
  SHARED Total* first = all + THREAD / 16 * THREADS + THREAD % 16;
  if (THREAD < 16 * FIELDS) {
    Total total = first[0];
    UNROLL for (int i = 1; i < 16; ++i) total = $join(total, first[16 * i]);
    first[0] = total;
  }
  BARRIER();
  if (THREAD < 16 * FIELDS && THREAD % 16 == 0) {
    Total total = first[0];
    UNROLL for (int i = 1; i < 16; ++i) total = $join(total, first[i]);
    first[0] = total;
  }
  BARRIER();
}
