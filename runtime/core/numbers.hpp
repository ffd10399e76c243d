#pragma once

#include <cmath>
#include <cstdint>
#include <texflow/types.hpp>

namespace texflow {

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
  return divide_up(value, multiple) * multiple;
}

constexpr std::uint64_t pixel_count(Size size) { return static_cast<std::uint64_t>(size.width) * size.height; }
constexpr std::size_t row_bytes(Size size, Format format) {
  return static_cast<std::size_t>(size.width) * pixel_bytes(format);
}

constexpr bool is_float(Depth depth) { return depth == Depth::f16 || depth == Depth::bf16 || depth == Depth::f32; }

/// The value of white, and of opaque alpha.
constexpr double full_scale(Depth depth) {
  if (depth == Depth::s32) return INT32_MAX;
  return depth == Depth::u8 ? 255 : depth == Depth::u16 ? 65535 : depth == Depth::s16 ? 32767 : 1;
}

/// IEEE half precision, rounding to nearest even.
std::uint16_t to_half(float value);
float from_half(std::uint16_t bits);
/// The same for bfloat16.
std::uint16_t to_bfloat(float value);
float from_bfloat(std::uint16_t bits);

/// What `value` becomes when it is stored at this depth.
double saturate(double value, Depth depth);

}  // namespace texflow
