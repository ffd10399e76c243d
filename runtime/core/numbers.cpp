#include "runtime/core/numbers.hpp"

#include <algorithm>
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

float saturate(double value, Depth depth) {
  if (depth == Depth::f32) return static_cast<float>(value);
  if (depth == Depth::f16) return from_half(to_half(static_cast<float>(value)));
  if (std::isnan(value)) return 0;
  return static_cast<float>(std::clamp(std::nearbyint(value), depth == Depth::s16 ? -32768.0 : 0.0, full_scale(depth)));
}

}  // namespace texflow
