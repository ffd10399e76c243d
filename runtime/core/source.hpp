#pragma once

#include <string_view>

namespace texflow {

/// A text file that was embedded at build time, or a user's kernel text.
struct Source {
  std::string_view path;
  std::string_view text;
};

}  // namespace texflow
