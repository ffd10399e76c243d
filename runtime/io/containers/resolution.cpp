#include "runtime/io/containers/resolution.hpp"

#include "runtime/io/containers/directories.hpp"

namespace texflow::io {

bool is_valid(const Resolution& resolution) {
  const auto valid = [](double value) { return value > 1e-9 && value < 0xffffffff; };
  return valid(resolution.x) && valid(resolution.y);
}

Resolution in_unit(const Resolution& resolution, Resolution::Unit unit) {
  const double scale = resolution.unit == unit ? 1 : unit == Resolution::Unit::inch ? 2.54 : 1 / 2.54;
  return {resolution.x * scale, resolution.y * scale, unit};
}

std::optional<Resolution> take_resolution(Fields& image) {
  const double x = number_of(image, tag::x_resolution);
  const std::uint64_t unit = count_of(image, tag::resolution_unit, 2);
  const Resolution resolution{x, number_of(image, tag::y_resolution, x),
                              static_cast<Resolution::Unit>(unit == 2 || unit == 3 ? unit - 1 : 0)};
  erase_fields(image, {tag::x_resolution, tag::y_resolution, tag::resolution_unit});
  return is_valid(resolution) ? std::optional(resolution) : std::nullopt;
}

void put_resolution(Fields& image, const Resolution& resolution) {
  image[tag::x_resolution] = number_field(field_type::fraction, {resolution.x});
  image[tag::y_resolution] = number_field(field_type::fraction, {resolution.y});
  image[tag::resolution_unit] = number_field(field_type::u16, {static_cast<int>(resolution.unit) + 1.0});
}

Exif exif_with_resolution(const Metadata& metadata, bool elsewhere) {
  Exif exif = metadata.exif;
  if (metadata.resolution && !(elsewhere && is_empty(exif))) put_resolution(exif.image, *metadata.resolution);
  return exif;
}

}  // namespace texflow::io
