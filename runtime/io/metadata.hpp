// What a file says about its pixels, carried from an input to an output.
// Each function drops an EXIF, XMP or IPTC block that it cannot parse, since that could hide what it must change.
#pragma once

#include <string>
#include <texflow/types.hpp>

#include "runtime/io/bytes.hpp"

namespace texflow::io {

/// Each part is empty if absent. To strip everything, use `Metadata{}`.
struct Metadata {
  Bytes icc;
  Bytes exif;  ///< A TIFF structure, without JPEG's `Exif\0\0`.
  std::string xmp;
  Bytes iptc;  ///< Only JPEG and TIFF hold it.
};

/// Removes where the picture was taken.
void strip_location(Metadata& metadata);

/// Resets the orientation, and drops thumbnails. Returns what it was: 1 to 8, as in EXIF.
int take_orientation(Metadata& metadata);

/// Corrects the dimensions in EXIF, and removes those in XMP. `encode` does this itself.
void set_dimensions(Metadata& metadata, Size size);

/// Whether XMP says that a video follows the picture in its file.
bool says_motion_photo(const Metadata& metadata);

/// Cameras that are set to Adobe RGB embed no profile, and say so only in EXIF.
bool says_adobe_rgb(const Metadata& metadata);

/// Drops the profile, and whatever else names another colour space.
void declare_srgb(Metadata& metadata);

}  // namespace texflow::io
