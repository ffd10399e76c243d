// Changes to what a file holds, between reading and writing it. They run on the host, on the calling thread.
#pragma once

#include <texflow/io/contents.hpp>

namespace texflow::io {

/// Takes a point (x, y) of the old picture to (m[0] x + m[1] y + m[2], m[3] x + m[4] y + m[5]) in the new one. The unit
/// is a pixel and (0, 0) is the top left corner of the first, so halving is {0.5, 0, 0, 0, 0.5, 0}.
using Mapping = std::array<double, 6>;
inline constexpr Mapping unmoved{1, 0, 0, 0, 1, 0};

/// The mapping that stretches one size over the other.
TEXFLOW_API Mapping scaling(Size from, Size to);
/// `first`, and then `second`.
TEXFLOW_API Mapping chained(const Mapping& first, const Mapping& second);

/// What became of a frame's pixels.
struct Change {
  Size size;  ///< The new one.
  /// From `Frame::size`, whatever its `shrink`. Nothing if it is not affine, or not known.
  std::optional<Mapping> mapping;
  /// Whether samples were computed, and not only moved. A stated range or statistics of them are then dropped.
  bool new_values = true;
};

/// Tells a frame that its pixels changed, and sets its `size`; the caller sets `image`, `bands` and `format`. What
/// describes geometry (unequal or measured resolutions, GeoTIFF, regions, paths, a description's shape) follows the
/// mapping, or is removed and added to the losses. It needs no pixels, so it takes what `probe` gave too.
TEXFLOW_API void follow(Contents& contents, std::size_t frame, const Change& change);

/// What `strip` removes.
enum class Strip : std::uint8_t {
  none,
  /// GPS fields, maker notes, map coordinates, place names, and whatever is not known to hold no place.
  location,
  /// All metadata and attachments, and their losses. The colour space, no-data value and shape of a pixel stay.
  all,
};
TEXFLOW_API void strip(Contents& contents, Strip what);

/// Whether converting to sRGB would change no pixel. False for a damaged profile.
TEXFLOW_API bool is_srgb(const ColourSpace& colour);
/// Whether samples relate to light by sRGB's curve, as Display P3's do too.
TEXFLOW_API bool has_srgb_curve(const ColourSpace& colour);

/// Whether the frame may pass white, so that `convert_to_srgb` goes by its brightest pixel and needs all of them.
TEXFLOW_API bool has_high_range(const Frame& frame);

/// Converts `frame.image` and drops the label. HDR is tone-mapped, with 203 nits as white. Pixels that change go into a
/// new image, so other copies keep theirs; `exact` ones never change. Without an image, only the label is dropped: for
/// pixels that are elsewhere and `is_srgb`. Throws if the profile is damaged.
TEXFLOW_API void convert_to_srgb(Frame& frame);

/// The light of `count` evenly spaced samples from 0 to white, for red, green and blue; each curve is grey's too. It is
/// on the scale of `to_linear`. Throws if the profile is damaged.
TEXFLOW_API std::array<std::vector<float>, 3> transfer_curves(const ColourSpace& colour, int count);
/// As `f32` that is proportional to light, by the colour space's own curve. White is 1, and HDR's highlights are more.
/// The primaries stay, and alpha is only scaled.
TEXFLOW_API Image to_linear(const Image& image, const ColourSpace& colour);
/// The inverse, from `f32`.
TEXFLOW_API Image from_linear(const Image& linear, const ColourSpace& colour, Depth depth);

}  // namespace texflow::io
