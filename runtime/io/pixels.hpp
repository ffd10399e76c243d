// Host work on decoded pixels.
#pragma once

#include <array>
#include <texflow/image.hpp>

#include "runtime/io/metadata.hpp"

namespace texflow::io {

/// The size after `orient`.
constexpr Size oriented(Size size, int orientation) { return orientation >= 5 ? Size{size.height, size.width} : size; }
/// Turns upright an image stored with this EXIF orientation. For 1 it shares the pixels.
Image orient(const Image& stored, int orientation);

/// Converts the pixels in place from `metadata.icc` and drops the profile. Costs nothing if there is none, or it is
/// sRGB. Throws if the profile is damaged.
void convert_to_srgb(Image& image, Metadata& metadata);

/// Whether converting from this profile to sRGB would change nothing. False if it is damaged.
bool is_srgb(ByteSpan icc);

/// Empty in a build without lcms2.
const Bytes& adobe_rgb_profile();

/// From four channels of ink, `u8` or `u16`, 0 being none. Without a profile the conversion is a plain formula.
Image cmyk_to_srgb(const Image& inks, ByteSpan icc);

/// The channels that a profile is for: 1, 3, 4, or 0 if it is none of grey, RGB and CMYK.
int profile_channels(ByteSpan icc);

/// Of a pixel format, less alpha.
constexpr int colour_channels(Format format) { return channels_of(format) < 3 ? 1 : 3; }

/// Red, green and blue.
using Colour = std::array<std::uint8_t, 3>;

/// The image in another format: white stays white, grey becomes RGB, and alpha is flattened onto `background`. Colour
/// never becomes grey. Shares the pixels if nothing changes.
Image adapt(const Image& image, Format format, Colour background);

}  // namespace texflow::io
