// The stated limits; docs/limits.md repeats them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace texflow::limits {

/// Kernels index a row's bytes, and twice a side for reflection, in 32 bits.
inline constexpr int side = 1 << 26;
/// Kernels that serve every size may count on these. A larger image gets a plan of its own.
inline constexpr int usual_side = 1 << 16;
inline constexpr std::size_t usual_pixels = std::size_t{1} << 28;
inline constexpr int batch_items = 1 << 26;
/// A batch runs in waves of items that need at most this much scratch together.
inline constexpr std::uint64_t wave_scratch_bytes = 256 << 20;
/// Each `|`, `times` and `reading` puts a filter within another.
inline constexpr int nested_filters = 1000;
inline constexpr int taps_1d = 65535;
inline constexpr int taps_2d = 1 << 20;
/// With every repeat counted.
inline constexpr int stages = 1'000'000;
/// With a repeated stage counted once. Each has a kernel's source and tables of its own.
inline constexpr int distinct_stages = 10'000;
inline constexpr std::size_t text_bytes = std::size_t{16} << 20;
/// Of all the files that the stages of one text read.
inline constexpr std::size_t stage_file_bytes = std::size_t{1} << 30;
/// The weights and look-up tables of one plan. Kernels reach them by 32-bit offsets.
inline constexpr std::size_t table_bytes = std::size_t{1} << 30;

}  // namespace texflow::limits
