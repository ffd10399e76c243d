// The values of TIFF's and EXIF's fields, and the tags that we know by name.
#pragma once

#include <texflow/io/metadata.hpp>

#include "runtime/io/containers/bytes.hpp"

namespace texflow::io {

namespace field_type {
inline constexpr std::uint16_t byte = 1, text = 2, u16 = 3, u32 = 4, fraction = 5, undefined = 7, s32 = 9, f64 = 12,
                               directory = 13, u64 = 16, s64 = 17, directory64 = 18;
}

namespace tag {
inline constexpr std::uint16_t interoperability_index = 1, subfile_type = 254, width = 256, height = 257, bits = 258,
                               compression = 259, photometric = 262, description = 270, strip_offsets = 273,
                               orientation = 274, samples = 277, rows_per_strip = 278, strip_bytes = 279,
                               x_resolution = 282, y_resolution = 283, x_position = 286, y_position = 287,
                               resolution_unit = 296, software = 305, artist = 315, tile_width = 322, tile_height = 323,
                               tile_offsets = 324, tile_bytes = 325, sub_images = 330, sample_format = 339,
                               jpeg_offset = 513, jpeg_bytes = 514, xmp = 700, image_depth = 32997, copyright = 33432,
                               pixel_scale = 33550, iptc = 33723, tie_points = 33922, model_matrix = 34264,
                               photoshop = 34377, photo_directory = 34665, icc = 34675, geo_keys = 34735,
                               geo_doubles = 34736, geo_text = 34737, gps_directory = 34853, subject_area = 37396,
                               maker_note = 37500, user_comment = 37510, photoshop_layers = 37724, colour_space = 40961,
                               photo_width = 40962, photo_height = 40963, interoperability_directory = 40965,
                               focal_x_resolution = 41486, focal_y_resolution = 41487, subject_location = 41492,
                               gdal_metadata = 42112, no_data = 42113, dng_version = 50706, imagej_counts = 50838,
                               imagej_metadata = 50839, camera_model = 50844;
}

/// 0 for an unknown type.
int element_bytes(std::uint16_t type);

/// Empty unless the field is there and numeric.
std::vector<double> numbers_of(const Fields& fields, std::uint16_t tag);
double number_of(const Fields& fields, std::uint16_t tag, double absent = 0);
/// The first number if it is a valid offset or count, else `absent`.
std::uint64_t count_of(const Fields& fields, std::uint16_t tag, std::uint64_t absent = 0);
/// 0 unless it is a valid offset or count.
std::uint64_t as_count(double number);
std::string_view text_of(const Fields& fields, std::uint16_t tag);

/// Of an integer type, `fraction` or `f64`.
Field number_field(std::uint16_t type, const std::vector<double>& numbers);
Field text_field(std::string_view text);

/// Removes the field, and returns its bytes.
Bytes take_field(Fields& fields, std::uint16_t tag);
/// Whether any was there.
bool erase_fields(Fields& fields, std::initializer_list<std::uint16_t> tags);

}  // namespace texflow::io
