// Host work on decoded pixels.
#pragma once

#include <texflow/io/codecs.hpp>

namespace texflow::io {

/// The size after `orient`.
constexpr Size oriented(Size size, int orientation) { return orientation >= 5 ? Size{size.height, size.width} : size; }
/// Turns an image stored with this EXIF orientation into `upright`.
void orient(const Image& stored, int orientation, Image& upright);

/// Of a pixel format, less alpha.
constexpr int colour_channels(Format format) { return channels_of(format) < 3 ? 1 : 3; }
constexpr bool has_alpha(Format format) { return channels_of(format) % 2 == 0; }

constexpr bool is_unsigned(Format format) { return depth_of(format) == Depth::u8 || depth_of(format) == Depth::u16; }

/// A value of 0 to `from` on the scale of 0 to `to`, rounded. Both are at most 65535.
constexpr std::uint32_t rescaled(std::uint32_t value, std::uint32_t from, std::uint32_t to) {
  return (value * to + from / 2) / from;
}

/// Calls `visit` with a sample of the type that stores this depth.
template <class Visit>
void with_sample_type(Depth depth, Visit visit) {
  switch (depth) {
    case Depth::u8: return visit(std::uint8_t{});
    case Depth::s16: return visit(std::int16_t{});
    case Depth::s32: return visit(std::int32_t{});
    case Depth::f32: return visit(float{});
    default: return visit(std::uint16_t{});
  }
}

/// All of an image's samples.
template <class Sample>
std::span<Sample> samples_in(Image& image) {
  return {image.row<Sample>(0), image.byte_count() / sizeof(Sample)};
}
template <class Sample>
std::span<const Sample> samples_in(const Image& image) {
  return {image.row<Sample>(0), image.byte_count() / sizeof(Sample)};
}

/// A row on the scale on which white is 1. A `white` of 0 is the depth's own.
void read_unit_row(const Image& image, int y, std::vector<float>& samples, double white = 0);
void write_unit_row(const std::vector<float>& samples, Image& image, int y);

/// The image in another format: white stays white, grey becomes RGB, and alpha is flattened onto `background`. Colour
/// never becomes grey. Shares the pixels if nothing changes. `white` and `opaque` are as in a `Frame`.
Image adapt(const Image& image, Format format, Colour background = {}, double white = 0, double opaque = 0);

/// The image with a band of its depth as one more channel.
Image with_last_channel(const Image& image, const Image& band);

/// Divides the colours by the alpha, where that is not 0. Not for 16-bit floats.
void unpremultiply(Image& image);
/// Gives each `u8x1` or `u16x1` index its colour. One that has none is opaque black.
void look_up(const Image& indices, const Palette& palette, Image& colours);
/// Copies all of `from` to a place within `to`, which has the same format.
void paste(const Image& from, Image& to, Point corner = {});
Image cut_out(const Image& image, Rect area);

}  // namespace texflow::io
