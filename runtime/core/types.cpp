#include <array>
#include <texflow/types.hpp>

#include "runtime/core/errors.hpp"

namespace texflow {
namespace {

template <class Enum, std::size_t Count>
std::string_view name_of(Enum value, std::string_view what, const std::array<const char*, Count>& names) {
  const auto index = static_cast<std::size_t>(value);
  require(index < Count, "{} is no {}", index, what);
  return names[index];
}

}  // namespace

Format make_format(Depth depth, int channels) {
  require(depth <= Depth::s32, "{} is no depth", static_cast<int>(depth));
  require(channels >= 1 && channels <= 4, "a pixel has 1 to 4 channels, not {}", channels);
  return static_cast<Format>(static_cast<int>(depth) * 4 + channels - 1);
}

std::string_view to_string(Depth depth) {
  return name_of(depth, "depth", std::array{"u8", "u16", "s16", "f16", "f32", "bf16", "s32"});
}

std::string_view to_string(Format format) {
  static constexpr std::array names{"u8x1",   "u8x2",   "u8x3",   "u8x4",  "u16x1", "u16x2", "u16x3",
                                    "u16x4",  "s16x1",  "s16x2",  "s16x3", "s16x4", "f16x1", "f16x2",
                                    "f16x3",  "f16x4",  "f32x1",  "f32x2", "f32x3", "f32x4", "bf16x1",
                                    "bf16x2", "bf16x3", "bf16x4", "s32x1", "s32x2", "s32x3", "s32x4"};
  return name_of(format, "format", names);
}

std::string_view to_string(Border border) {
  return name_of(border, "border", std::array{"reflect101", "reflect", "replicate", "wrap", "constant"});
}

std::string_view to_string(Storage storage) {
  return name_of(storage, "storage", std::array{"array", "pitch", "image", "texel", "buffer"});
}

std::string to_string(Size size) { return fmt::format("{}x{}", size.width, size.height); }

}  // namespace texflow
