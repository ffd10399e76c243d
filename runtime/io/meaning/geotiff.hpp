// GeoTIFF's and GDAL's tags.
#pragma once

#include "runtime/io/containers/account.hpp"
#include "runtime/io/meaning/mapping.hpp"

namespace texflow::io {

inline constexpr std::string_view map_coordinates = "its GeoTIFF coordinates";

/// Whether there were any.
bool erase_map_coordinates(Fields& image);
void move_map_coordinates(Fields& image, const Movement& movement, Losses& losses);
void erase_gdal_statistics(Fields& image);

}  // namespace texflow::io
