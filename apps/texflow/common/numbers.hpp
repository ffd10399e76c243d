#pragma once

#include <texflow/types.hpp>

namespace texflow::command {

/// How many parts of this length it takes to cover the whole.
template <class Integer>
constexpr Integer parts_covering(Integer whole, Integer part) {
  return (whole + part - 1) / part;
}

constexpr std::uint64_t area_of(Size size) { return static_cast<std::uint64_t>(size.width) * size.height; }
constexpr std::uint64_t packed_bytes(Size size, Format format) { return area_of(size) * pixel_bytes(format); }

}  // namespace texflow::command
