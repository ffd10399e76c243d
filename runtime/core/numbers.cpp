#include "runtime/core/numbers.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace texflow {

std::uint16_t to_half(float value) {
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const float magnitude = std::abs(value);
  if (std::isnan(value)) return 0x7e00;
  if (magnitude >= 65520.0F) return sign | 0x7c00;
  const int exponent = magnitude == 0 ? -14 : std::max(std::ilogb(magnitude), -14);
  // A mantissa that rounds up to 2048 carries into the exponent.
  return sign | (((exponent + 14) << 10) + static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent))));
}

float from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int mantissa = bits & 1023;
  float magnitude =
      std::ldexp(static_cast<float>(exponent == 0 ? mantissa : mantissa + 1024), std::max(exponent, 1) - 25);
  if (exponent == 31) magnitude = mantissa == 0 ? HUGE_VALF : std::numeric_limits<float>::quiet_NaN();
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::uint16_t to_bfloat(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return std::isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

float from_bfloat(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

double saturate(double value, Depth depth) {
  if (depth == Depth::f32) return static_cast<float>(value);
  if (depth == Depth::f16) return from_half(to_half(static_cast<float>(value)));
  if (depth == Depth::bf16) return from_bfloat(to_bfloat(static_cast<float>(value)));
  if (std::isnan(value)) return 0;
  const bool is_signed = depth == Depth::s16 || depth == Depth::s32;
  return std::clamp(std::nearbyint(value), is_signed ? -full_scale(depth) - 1 : 0, full_scale(depth));
}

}  // namespace texflow
