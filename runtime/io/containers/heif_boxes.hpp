// The boxes and items of HEIC and AVIF files. libheif and libavif pass over those that they do not know.
#pragma once

#include <set>

#include "runtime/io/containers/account.hpp"

namespace texflow::io {

struct HeifSummary {
  bool has_tracks = false;                 ///< A sequence, besides or in place of the items.
  std::set<std::uint64_t> other_pictures;  ///< Items besides the primary one, and not part of any.
  std::set<std::uint64_t> tone_maps;       ///< Items that join a picture and its gain map.
  ByteSpan references;                     ///< The data of the box that says which items belong together.
};

/// Accounts for all but the pictures, their EXIF and their XMP. Throws if the file is cut short.
HeifSummary account_for_boxes(ByteSpan file, Contents& contents);

/// A copy of the file in which nothing refers to a tone map. Photos from iOS 18 tie their metadata and mattes to both
/// the picture and the tone map, which libheif refuses before 1.18 (libheif#1190).
Bytes without_tone_maps(ByteSpan file, const HeifSummary& summary);

/// In these formats a profile counts before the code points, unless they say HDR.
void set_heif_colour(Frame& frame, ByteSpan icc, std::optional<CodePoints> points);

}  // namespace texflow::io
