// ICC profiles, through lcms2.
#pragma once

#include "runtime/io/meaning/curves.hpp"

namespace texflow::io {

/// The channels that a profile is for: 1, 3, 4, or 0 if it is none of grey, RGB and CMYK.
int profile_channels(ByteSpan icc);
/// What its `cicp` tag says.
std::optional<CodePoints> code_points_in_profile(ByteSpan icc);

/// A profile of the colour space for 1 or 3 channels: its own if that fits, else one of the same curve. Empty for sRGB
/// without a profile. Not for HDR.
Bytes profile_for(const ColourSpace& colour, int channels);
/// From PNG's gamma, or 0, and chromaticities. Empty if they are near sRGB's, or make no sense.
Bytes profile_of_gamma(double gamma, const std::optional<Chromaticities>& primaries, bool has_colours);
const Bytes& adobe_rgb_profile();

/// These throw if the profile is damaged.
bool acts_as_srgb(ByteSpan icc);
/// As `transfer_curves`.
std::array<std::vector<float>, 3> profile_curves(ByteSpan icc, int count);
/// Row by row, from light in the colour space's primaries to light in sRGB's.
std::array<float, 9> matrix_to_srgb(const ColourSpace& colour);
/// Of `u8`, `u16` or `f32`. The images may be the same one. Alpha is not touched, and inks go into three channels.
void transform_to_srgb(ByteSpan icc, const Image& from, Image& to);

/// From four channels of ink, `u8` or `u16`, 0 being none. Without a profile the conversion is a plain formula.
void inks_to_srgb(const Image& inks, ByteSpan icc, Image& rgb);

}  // namespace texflow::io
