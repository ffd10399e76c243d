// A resolution, as EXIF and TIFF state it.
#pragma once

#include "runtime/io/containers/fields.hpp"

namespace texflow::io {

bool is_valid(const Resolution& resolution);
/// Both units are lengths.
Resolution in_unit(const Resolution& resolution, Resolution::Unit unit);

/// Removes the fields.
std::optional<Resolution> take_resolution(Fields& image);
void put_resolution(Fields& image, const Resolution& resolution);

/// The EXIF to write. Where the format states the resolution `elsewhere`, no EXIF is made for that alone.
Exif exif_with_resolution(const Metadata& metadata, bool elsewhere);

}  // namespace texflow::io
