#include "runtime/io/meaning/geotiff.hpp"

#include "runtime/io/containers/fields.hpp"
#include "runtime/io/containers/xml.hpp"

namespace texflow::io {
namespace {

/// Whether whole raster coordinates are the centres of pixels, and not their corners.
bool pixel_is_point(const Fields& image) {
  constexpr double raster_type_key = 1025;
  const std::vector<double> keys = numbers_of(image, tag::geo_keys);
  for (std::size_t at = 4; at + 3 < keys.size(); at += 4) {
    if (keys[at] == raster_type_key) return keys[at + 3] == 2;
  }
  return false;
}

void put_placement(Fields& image, const Mapping& to_map, double height, double height_scale) {
  erase_fields(image, {tag::model_matrix, tag::tie_points, tag::pixel_scale});
  const auto [a, b, c, d, e, f] = to_map;
  if (b == 0 && d == 0 && a > 0 && e < 0) {  // North is up, which every reader understands.
    image[tag::pixel_scale] = number_field(field_type::f64, {a, -e, height_scale});
    image[tag::tie_points] = number_field(field_type::f64, {0, 0, 0, c, f, height});
  } else {
    image[tag::model_matrix] =
        number_field(field_type::f64, {a, b, 0, c, d, e, 0, f, 0, 0, height_scale, height, 0, 0, 0, 1});
  }
}

}  // namespace

bool erase_map_coordinates(Fields& image) {
  constexpr std::uint16_t intergraph_matrix = 33920;
  return erase_fields(image, {tag::pixel_scale, intergraph_matrix, tag::tie_points, tag::model_matrix, tag::geo_keys,
                              tag::geo_doubles, tag::geo_text, tag::camera_model});
}

void move_map_coordinates(Fields& image, const Movement& movement, Losses& losses) {
  if (!movement.mapping) {
    if (erase_map_coordinates(image)) lose_metadata(losses, std::string(map_coordinates));
    return;
  }
  if (erase_fields(image, {tag::camera_model, 33920})) lose_metadata(losses, "its GeoTIFF camera model");
  const double centre = pixel_is_point(image) ? 0.5 : 0;
  const Mapping moved =
      chained(chained({1, 0, centre, 0, 1, centre}, *movement.mapping), {1, 0, -centre, 0, 1, -centre});
  const std::vector<double> matrix = numbers_of(image, tag::model_matrix);
  const std::vector<double> scale = numbers_of(image, tag::pixel_scale);
  std::vector<double> ties = numbers_of(image, tag::tie_points);

  if (ties.size() >= 6 && scale.size() >= 2) {
    const Mapping to_map{scale[0], 0, ties[3] - ties[0] * scale[0], 0, -scale[1], ties[4] + ties[1] * scale[1]};
    put_placement(image, chained(inverse_of(moved), to_map), ties[5], scale.size() > 2 ? scale[2] : 0);
  } else if (matrix.size() == 16) {
    const Mapping to_map{matrix[0], matrix[1], matrix[3], matrix[4], matrix[5], matrix[7]};
    put_placement(image, chained(inverse_of(moved), to_map), matrix[11], matrix[10]);
  } else if (ties.size() >= 6) {  // Control points.
    for (std::size_t at = 0; at + 6 <= ties.size(); at += 6) {
      std::ranges::copy(Movement{.mapping = moved}.point(ties[at], ties[at + 1]), &ties[at]);
    }
    image[tag::tie_points] = number_field(field_type::f64, ties);
  } else if (erase_fields(image, {tag::pixel_scale, tag::tie_points, tag::model_matrix})) {
    lose_metadata(losses, std::string(map_coordinates));
  }
}

void erase_gdal_statistics(Fields& image) {
  if (!image.contains(tag::gdal_metadata)) return;
  Xml items(text_of(image, tag::gdal_metadata));
  bool any = false;
  for (Xml::Item* name : items.find_all("", "name")) {
    if (name->removed || !name->value().starts_with("STATISTICS_")) continue;
    items.remove(&items.parent_of(*name));
    any = true;
  }
  if (any) image[tag::gdal_metadata] = text_field(items.text());
}

}  // namespace texflow::io
