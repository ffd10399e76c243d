// The stated limits; docs/limits.md repeats them.
#pragma once

#include <cstddef>

namespace texflow::limits {

/// Kernels index a row's bytes, and twice a side for reflection, in 32 bits.
inline constexpr int side = 1 << 26;
inline constexpr int taps_1d = 65535;
inline constexpr int taps_2d = 1 << 20;
/// With every repeat counted.
inline constexpr int stages = 1'000'000;
inline constexpr std::size_t text_bytes = std::size_t{16} << 20;

}  // namespace texflow::limits
