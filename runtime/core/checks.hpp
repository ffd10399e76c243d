#pragma once

#include <string_view>

#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"

namespace texflow {

/// Throws unless an image can have this size. `what` names the image.
inline void check_size(Size size, std::string_view what) {
  if (size.width < 1 || size.height < 1) {
    fail(ErrorKind::invalid_argument, "{}: the size must be at least 1x1, not {}", what, to_string(size));
  }
  if (size.width > limits::side || size.height > limits::side) {
    fail(ErrorKind::limit, "{}: {} is beyond the limit of {} pixels a side", what, to_string(size), limits::side);
  }
}

/// Throws unless a plan can hold tables of this size. `stage` names what adds the last of them.
inline void check_table_bytes(std::size_t bytes, std::string_view stage) {
  if (bytes > limits::table_bytes) {
    fail(ErrorKind::limit, "{}: the plan's weights and tables are beyond the limit of {} bytes", stage,
         limits::table_bytes);
  }
}

inline void check_format(Format format, std::string_view what) {
  require(format <= Format::s32x4, "{}: {} is no pixel format", what, static_cast<int>(format));
}

}  // namespace texflow
