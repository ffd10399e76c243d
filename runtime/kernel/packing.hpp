// Lays a kernel's values out in its argument struct and its block of tables.
#pragma once

#include <functional>

#include "runtime/kernel/arguments.hpp"

namespace texflow::kernel {

/// Where an image lies within what is bound. Mirrors `Place` in dialect/pixels.cl.
struct Place {
  std::int64_t offset = 0;  ///< In bytes; in texels for a 1D image. So is `pitch`.
  std::int64_t plane_pitch = 0;
  std::int32_t pitch = 0;
  std::int32_t x = 0;  ///< The first texel in a 2D texture.
  std::int32_t y = 0;
  std::int32_t tables = 0;  ///< In a kernel's first place only: where its tables start, in bytes.
};

struct PackedArguments {
  std::vector<std::byte> block;  ///< One `Place` for each image, which the launcher fills, and then the values.
  std::vector<std::byte> tables;
  /// Each with the place in `block` for its handle, which the launcher fills.
  std::vector<std::pair<std::shared_ptr<const Volume>, std::size_t>> volumes;
  bool variable = false;  ///< Whether they depend on a parameter.
};

/// One stage's values, and the prefix that its `$` stands for.
struct ArgumentSource {
  std::string prefix;
  std::function<void(Arguments&)> write;
};

struct ArgumentLayout {
  std::vector<ArgumentSource> sources;
  int places = 0;
  std::size_t max_block_bytes = 0;  ///< Values beyond it go with the tables.

  /// With `declarations`, also writes the struct and the macros through which kernel text reaches the values.
  [[nodiscard]] PackedArguments pack(const ParameterValues& parameters, std::string* declarations = nullptr) const;
};

}  // namespace texflow::kernel
