// Plain values. Any enum of texflow may gain enumerators, and their numbers may change: store names, not numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <texflow/error.hpp>

namespace texflow {

/// The type of one sample: unsigned, signed or floating, and its bits. White is the largest integer, or 1 for floats.
enum class Depth : std::uint8_t {
  u8,
  u16,
  s16,
  f16,
  f32,
  bf16,  ///< bfloat16, the upper half of an f32. It lies in buffers only.
  s32,   ///< For labels, counts and sums. It lies in buffers only, and filters that would round it refuse it.
};

/// A depth and one to four channels, with no padding. It does not say what the channels mean.
// clang-format off
enum class Format : std::uint8_t {
  u8x1,  u8x2,  u8x3,  u8x4,
  u16x1, u16x2, u16x3, u16x4,
  s16x1, s16x2, s16x3, s16x4,
  f16x1, f16x2, f16x3, f16x4,
  f32x1, f32x2, f32x3, f32x4,
  bf16x1, bf16x2, bf16x3, bf16x4,
  s32x1, s32x2, s32x3, s32x4,
};
// clang-format on

constexpr Depth depth_of(Format format) { return static_cast<Depth>(static_cast<int>(format) / 4); }
constexpr int channels_of(Format format) { return static_cast<int>(format) % 4 + 1; }
constexpr int sample_bytes(Depth depth) {
  return depth == Depth::u8 ? 1 : depth == Depth::f32 || depth == Depth::s32 ? 4 : 2;
}
constexpr int pixel_bytes(Format format) { return sample_bytes(depth_of(format)) * channels_of(format); }

/// Throws unless `channels` is 1 to 4.
TEXFLOW_API Format make_format(Depth depth, int channels);

/// What a filter reads beyond the edge of `abcd`.
enum class Border : std::uint8_t {
  reflect101,  ///< `cb|abcd|cb`
  reflect,     ///< `ba|abcd|dc`
  replicate,   ///< `aa|abcd|dd`
  wrap,        ///< `cd|abcd|ab`
  constant,    ///< The filter's `border_value`.
};

/// Where pixels lie on a device, and how kernels read them.
enum class Storage : std::uint8_t {
  array,   ///< CUDA: a cudaArray, read by texture and written by surface.
  pitch,   ///< CUDA: pitched memory, read by a 2D texture.
  image,   ///< OpenCL: a 2D image.
  texel,   ///< OpenCL: a buffer, read as a 1D image.
  buffer,  ///< Plain loads and stores.
};

/// The enumerator's own name. The text lasts as long as the program.
TEXFLOW_API std::string_view to_string(Depth depth);
TEXFLOW_API std::string_view to_string(Format format);
TEXFLOW_API std::string_view to_string(Border border);
TEXFLOW_API std::string_view to_string(Storage storage);

/// In pixels. As an option, 0x0 means that none is given.
struct Size {
  int width = 0;
  int height = 0;
  friend bool operator==(const Size&, const Size&) = default;
};

/// `640x480`.
TEXFLOW_API std::string to_string(Size size);

/// In pixels, to the right of and below the top left one.
struct Point {
  int x = 0;
  int y = 0;
  friend bool operator==(const Point&, const Point&) = default;
};

/// A top left corner and a size, in pixels.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  friend bool operator==(const Rect&, const Rect&) = default;
};

/// Pixels on each side of a rectangle.
struct Margin {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  friend bool operator==(const Margin&, const Margin&) = default;
};

}  // namespace texflow
