// Weighted sums for resizing, of floats or vectors of them. A weight is a table's entry; taps lie `stride` apart.
// In FIXED_SUMS, it is Pillow's 22-bit weight in two parts of 11 bits, whose sums a float holds exactly.
// In COMPENSATED_SUMS, the second sum carries what the first one's rounding lost. After an infinity that is kept finite.
#define PLAIN_SUMS 0
#define FIXED_SUMS 1
#define COMPENSATED_SUMS 2
// Each plain addition may lose 1/512 of a 16-bit level.
#define MANY_TAPS 256
#define ADD_WEIGHTS(kind, Type, sum, fine_sum, weight, fine_weight, value)   \
  do {                                                                       \
    if ((kind) == COMPENSATED_SUMS) {                                        \
      const Type term_ = fma(weight, value, fine_sum), total_ = sum + term_; \
      fine_sum = fmin(fmax(term_ - (total_ - sum), -1e30f), 1e30f);          \
      sum = total_;                                                          \
    } else {                                                                 \
      sum = fma(weight, value, sum);                                         \
      if (FIXED) fine_sum = fma(fine_weight, value, fine_sum);               \
    }                                                                        \
  } while (0)
// Windows for any size are padded with weights of 0, through which a NaN or an infinity must not spread.
#define SKIPS_ZEROS (!FITTED && IS_FLOAT(DST_DEPTH))
#define ADD_TAP(kind, Type, sum, fine_sum, weight, stride, value) \
  if (!SKIPS_ZEROS || (weight)[0] != 0.0f)                        \
  ADD_WEIGHTS(kind, Type, sum, fine_sum, AS_##Type((weight)[0]), AS_##Type((weight)[stride]), value)
#define AS_float(v) (v)
#define AS_Pixel(v) splat(v)
#define AS_Lanes(v) (Lanes)(v)
#define TAP_AT(fixed, table, stride, tap, index) ((table) + (long)(tap) * ((fixed) ? 2 : 1) * (stride) + (index))

// The fine sum is a multiple of 2^-22, so the bias turns rounding to nearest into rounding down to 2^-11; the other does
// the same for the whole.
#define ROUND_FIXED(sum, fine_sum) \
  ((sum) + ((fine_sum) + (0x1p-23f - 0x1p-12f) + 6144.0f - 6144.0f) + 0x1p-12f + 12582912.0f - 12582912.0f)
#define FINISH_TAPS(fixed, sum, fine_sum) ((fixed) ? clamp(ROUND_FIXED(sum, fine_sum), 0.0f, 255.0f) : (sum))
