// The boxes and items of HEIC and AVIF files. libheif and libavif pass over those that they do not know.
#pragma once

#include "runtime/io/containers/account.hpp"

namespace texflow::io {

struct HeifSummary {
  bool has_tracks = false;         ///< A sequence, besides or in place of the items.
  bool has_tone_map = false;       ///< The item that libheif knows from 1.18.
  std::size_t other_pictures = 0;  ///< Besides the primary one, and not part of any.
};

/// Accounts for all but the pictures, their EXIF and their XMP. Throws if the file is cut short.
HeifSummary account_for_boxes(ByteSpan file, Contents& contents);

/// In these formats a profile counts before the code points, unless they say HDR.
void set_heif_colour(Frame& frame, ByteSpan icc, std::optional<CodePoints> points);

}  // namespace texflow::io
