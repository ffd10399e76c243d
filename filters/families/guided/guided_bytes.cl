// An 8-bit colour image that guides itself, in two stages that each sum nine integers over a window. With FITS, they
// are the colours and their products. With the covariances C, a window's fit takes a colour p to p - M p + M mean,
// where M = eps / (C + eps) is symmetric. Its six numbers and the three of M mean are stored in 14 bits each, and the
// second stage averages those.
#define $UNIT 16382.0f
#define $MEAN_UNIT 32.0f

#if FITS
#define $RAW 3
FUNCTION void $fetch(CONTEXT_PARAMS, int x, int y, uint* raw) { src_read_bits(x, y, raw); }

FUNCTION void $add_terms(uint* sums, const uint* raw, int sign) {
  const int a = raw[0] - 128, b = raw[1] - 128, c = raw[2] - 128;
  const int terms[9] = {sign * a * a, sign * b * b, sign * c * c, sign * a * b, sign * a * c, sign * b * c, sign * a, sign * b, sign * c};
  UNROLL for (int k = 0; k < 9; ++k) sums[k] += terms[k];
}

FUNCTION float $rounded(float value, float low, float high) { return clamp(value, low, high) + 12582912.0f - 12582912.0f; }

FUNCTION Pixel $result(CONTEXT_PARAMS, const float* means, int x, int y) {
  const float a = means[6], b = means[7], c = means[8];
  // As in guided_fit.cl, a smaller eps would be lost in the variances' rounding errors.
  const float eps = fmax($eps, fmax(fmax(means[0], means[1]), means[2]) * 0x1p-20f);
  const float ab = fma(-a, b, means[3]), ac = fma(-a, c, means[4]);
  const float by_a = fast_reciprocal(fmax(fma(-a, a, means[0]), 0.0f) + eps), ba = ab * by_a, ca = ac * by_a;
  const float by_b = fast_reciprocal(fmax(fma(-ba, ab, fma(-b, b, means[1])), 0.0f) + eps);
  const float bc = fma(-ba, ac, fma(-b, c, means[5])), cb = bc * by_b;
  const float by_c = fast_reciprocal(fmax(fma(-cb, bc, fma(-ca, ac, fma(-c, c, means[2]))), 0.0f) + eps);
  const float first = by_a * eps * $UNIT, second = by_b * eps * $UNIT, third = by_c * eps * $UNIT, corner = fma(ba, cb, -ca);
  float m[9] = {fma(corner, corner * third, fma(ba, ba * second, first)), fma(cb, cb * third, second), third,
                fma(-cb, corner * third, -ba * second), corner * third, -cb * third};
  UNROLL for (int k = 0; k < 6; ++k) m[k] = $rounded(m[k], k < 3 ? 0.0f : -8192.0f, k < 3 ? 16383.0f : 8191.0f);
  // From the rounded M, so that its errors cancel near the mean.
  m[6] = fma(m[0], a, fma(m[3], b, m[4] * c)), m[7] = fma(m[3], a, fma(m[1], b, m[5] * c)), m[8] = fma(m[4], a, fma(m[5], b, m[2] * c));
  uint fields[9];
  UNROLL for (int k = 0; k < 9; ++k) {
    fields[k] = small_to_int(k < 6 ? m[k] : clamp(m[k] * ($MEAN_UNIT / $UNIT), -8192.0f, 8191.0f)) + (k < 3 ? 0 : 8192);
  }
  // A word has two fields above four bits of the ninth.
  Pixel words = splat(0.0f);
  UNROLL for (int w = 0; w < 4; ++w) {
    words = with_channel(words, w, as_float((fields[2 * w + 1] * 16384 + fields[2 * w]) * 16 + (fields[8] >> 4 * w & 15)));
  }
  return words;
}
#else
#define $RAW 4
FUNCTION void $fetch(CONTEXT_PARAMS, int x, int y, uint* raw) {
  const Pixel words = src_read(x, y);
  UNROLL for (int w = 0; w < 4; ++w) raw[w] = as_uint(channel(words, w));
}

FUNCTION void $add_terms(uint* sums, const uint* raw, int sign) {
  uint ninth = 0;
  UNROLL for (int w = 0; w < 4; ++w) {
    sums[2 * w] += sign * (raw[w] >> 4 & 16383);
    sums[2 * w + 1] += sign * (raw[w] >> 18);
    ninth = shift_pair(ninth, raw[w], 4);
  }
  sums[8] += sign * (ninth >> 16);
}

FUNCTION Pixel $result(CONTEXT_PARAMS, const float* means, int x, int y) {
  Pixel own = guide_read(x, y);
  const float ab = means[3] - 8192.0f, ac = means[4] - 8192.0f, bc = means[5] - 8192.0f;
  const float m[3][3] = {{means[0], ab, ac}, {ab, means[1], bc}, {ac, bc, means[2]}};
  float p[3], sums[3];
  UNROLL for (int c = 0; c < 3; ++c) p[c] = (channel(own, c) - 128.0f) * (-1.0f / $UNIT);
  UNROLL for (int c = 0; c < 3; ++c) sums[c] = fma(1.0f / $MEAN_UNIT, means[6 + c], channel(own, c) - 8192.0f / $MEAN_UNIT);
  EACH_CHANNEL(own, 3, fma(p[2], m[2][c], fma(p[1], m[1][c], fma(p[0], m[0][c], sums[c]))));
  return own;
}
#endif

FUNCTION Pixel $result_of_sums(CONTEXT_PARAMS, const uint* sums, int x, int y) {
  float means[9];
  UNROLL for (int k = 0; k < 9; ++k) means[k] = (float)(int)sums[k] * $share;
  return $result(CONTEXT, means, x, y);
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  uint sums[9] = {0}, raw[4];
  NO_UNROLL for (int row = y - $radius; row <= y + $radius; ++row) {
    NO_UNROLL for (int column = x - $radius; column <= x + $radius; ++column) {
      $fetch(CONTEXT, border_index(EDGE, column, SRC_WIDTH), border_index(EDGE, row, SRC_HEIGHT), raw);
      $add_terms(sums, raw, 1);
    }
  }
  return $result_of_sums(CONTEXT, sums, x, y);
}
