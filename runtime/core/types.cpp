#include <array>
#include <texflow/types.hpp>

#include "runtime/core/report.hpp"

namespace texflow {

Format make_format(Depth depth, int channels) {
  require(channels >= 1 && channels <= 4, "a pixel has 1 to 4 channels, not {}", channels);
  return static_cast<Format>(static_cast<int>(depth) * 4 + channels - 1);
}

std::string_view to_string(Depth depth) {
  return std::array{"u8", "u16", "s16", "f16", "f32"}.at(static_cast<std::size_t>(depth));
}

std::string_view to_string(Format format) {
  static constexpr std::array names{"u8x1",  "u8x2",  "u8x3",  "u8x4",  "u16x1", "u16x2", "u16x3",
                                    "u16x4", "s16x1", "s16x2", "s16x3", "s16x4", "f16x1", "f16x2",
                                    "f16x3", "f16x4", "f32x1", "f32x2", "f32x3", "f32x4"};
  return names.at(static_cast<std::size_t>(format));
}

std::string_view to_string(Border border) {
  return std::array{"reflect101", "reflect", "replicate", "wrap", "constant"}.at(static_cast<std::size_t>(border));
}

std::string_view to_string(Storage storage) {
  return std::array{"array", "pitch", "image", "texel", "buffer"}.at(static_cast<std::size_t>(storage));
}

}  // namespace texflow
