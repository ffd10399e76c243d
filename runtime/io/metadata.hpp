// What a file says about its pixels, carried from an input to an output.
// Each function drops an EXIF or XMP block that it cannot parse, since that could hide what it must change.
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
};

/// Removes where the picture was taken, from EXIF and XMP.
void strip_location(Metadata& metadata);

/// Resets the orientation in EXIF and XMP, and drops their thumbnails. Returns what it was: 1 to 8, as in EXIF.
int take_orientation(Metadata& metadata);

/// Corrects the dimensions in EXIF, and removes those in XMP. `encode` does this itself.
void set_dimensions(Metadata& metadata, Size size);

/// Cameras that are set to Adobe RGB embed no profile, and say so only in EXIF.
bool says_adobe_rgb(const Metadata& metadata);

/// Drops the profile, and whatever else names another colour space.
void declare_srgb(Metadata& metadata);

}  // namespace texflow::io
