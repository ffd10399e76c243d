#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace texflow::io {

/// Takes a name such as `exif:GPSLatitude`.
using XmpFilter = bool (*)(std::string_view name);

/// The packet less the elements and attributes that `unwanted` picks, and otherwise the same bytes. Nothing if it is
/// not well-formed UTF-8 XML without a DTD.
std::optional<std::string> xmp_without(std::string_view xmp, XmpFilter unwanted);

}  // namespace texflow::io
