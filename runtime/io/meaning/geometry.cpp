#include "runtime/io/meaning/geometry.hpp"

#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/resolution.hpp"
#include "runtime/io/meaning/description.hpp"
#include "runtime/io/meaning/geotiff.hpp"
#include "runtime/io/meaning/xmp_geometry.hpp"

namespace texflow::io {
namespace {

/// Equal resolutions of a photo or a scan are a wish for printing, which editors leave as it is.
bool measures_subject(const Metadata& metadata) {
  const Resolution& resolution = *metadata.resolution;
  constexpr double finest_scanner = 10000;  // Pixels an inch. Beyond it lie microscopes.
  if (resolution.x != resolution.y || names_a_unit(text_of(metadata.exif.image, tag::description))) return true;
  return resolution.unit != Resolution::Unit::none && in_unit(resolution, Resolution::Unit::inch).x > finest_scanner;
}

void move_resolution(Metadata& metadata, const Movement& movement, Losses& losses) {
  if (!metadata.resolution || !measures_subject(metadata)) return;
  Resolution& resolution = *metadata.resolution;
  const auto density = movement.density(resolution.x, resolution.y);
  if (density) resolution = {(*density)[0], (*density)[1], resolution.unit};
  if (density && is_valid(resolution)) return;
  metadata.resolution.reset();
  lose_metadata(losses, "the size of its pixels");
}

/// A centre, and then a diameter or a width and a height.
void move_subject(Fields& photo, std::uint16_t id, const Movement& movement, Losses& losses) {
  std::vector<double> area = numbers_of(photo, id);
  if (photo.erase(id) == 0 || area.size() < 2 || area.size() > 4) return;
  if (!movement.mapping) return lose_metadata(losses, "the place of its subject");
  const double x = area[0] / movement.from.width;
  const double y = area[1] / movement.from.height;
  const double across = area.size() > 2 ? area[2] / movement.from.width / 2 : 0;
  const double down = area.size() > 2 ? area.back() / movement.from.height / 2 : 0;
  const auto moved = movement.relative_area({x - across, y - down, x + across, y + down});
  if (!moved || std::max(movement.to.width, movement.to.height) > 0xffff) return;
  const auto [left, top, right, bottom] = *moved;
  const auto [width, height] = movement.to;
  const std::array parts{(left + right) / 2 * width, (top + bottom) / 2 * height, (right - left) * width,
                         (bottom - top) * height};
  std::copy_n(parts.begin(), area.size(), area.begin());
  photo[id] = number_field(field_type::u16, area);
}

void move_exif(Exif& exif, const Movement& movement, Losses& losses) {
  move_subject(exif.photo, tag::subject_area, movement, losses);
  move_subject(exif.photo, tag::subject_location, movement, losses);
  const double x = number_of(exif.photo, tag::focal_x_resolution);
  const auto density = movement.density(x, number_of(exif.photo, tag::focal_y_resolution, x));
  if (density) {
    exif.photo[tag::focal_x_resolution] = number_field(field_type::fraction, {(*density)[0]});
    exif.photo[tag::focal_y_resolution] = number_field(field_type::fraction, {(*density)[1]});
  } else if (erase_fields(exif.photo, {tag::focal_x_resolution, tag::focal_y_resolution}) && x > 0) {
    lose_metadata(losses, "the size of its sensor's pixels");
  }

  Fields& image = exif.image;
  const bool placed = number_of(image, tag::x_position) != 0 || number_of(image, tag::y_position) != 0;
  if (placed && erase_fields(image, {tag::x_position, tag::y_position})) lose_metadata(losses, "its place on the page");
  // ImageJ's header names its kinds of data, in the file's byte order. Labels and look-up tables need not move.
  if (const auto imagej = image.find(tag::imagej_metadata); imagej != image.end()) {
    const std::string_view header = as_text(slice(imagej->second.value, 0, count_of(image, tag::imagej_counts)));
    if (std::ranges::any_of(std::array{"roi ", " ior", "over", "revo"},
                            [&](auto kind) { return mentions(header, kind); })) {
      erase_fields(image, {tag::imagej_counts, tag::imagej_metadata});
      lose_metadata(losses, "its ImageJ regions, overlays and labels");
    }
  }
  // Those of Fluoview, FEI, Zeiss's electron microscopes, Tescan and Micro-Manager state the size of a pixel.
  if (erase_fields(image, {34361, 34362, 34680, 34682, 34683, 34118, 34119, 50431, 51123})) {
    lose_metadata(losses, "its instrument's description, which states sizes");
  }
  move_map_coordinates(image, movement, losses);
  move_description(image, movement, losses);
}

/// A path is records of 26 bytes. A knot's has three points, each y and then x, relative, with 24 bits after the point.
bool move_path(Bytes& path, const Movement& movement) {
  if (movement.is_stretch()) return true;
  if (!movement.mapping) return false;
  for (std::size_t record = 0; holds(path, record, 26); record += 26) {
    if (!is_among(big_at(path, record, 2), {1, 2, 4, 5})) continue;
    for (std::size_t at = record + 2; at < record + 26; at += 8) {
      const auto read = [&](std::size_t from) { return static_cast<std::int32_t>(big_at(path, from, 4)) / 0x1p24; };
      const auto [x, y] = movement.relative_point(read(at + 4), read(at));
      if (!(std::abs(x) < 128 && std::abs(y) < 128)) return false;
      put_number(path, at, 4, std::endian::big, std::lround(y * 0x1p24));
      put_number(path, at + 4, 4, std::endian::big, std::lround(x * 0x1p24));
    }
  }
  return true;
}

void move_resources(std::vector<Resource>& resources, const Movement& movement, Losses& losses) {
  constexpr int guides = 1032, slices = 1050, clipping_path_name = 2999, path_origins = 3000;
  std::vector<Resource> kept;
  bool lost_path = false;
  for (Resource& resource : resources) {
    const ByteSpan data = resource.data;
    if (is_path_resource(resource.id) && !move_path(resource.data, movement)) {
      lost_path = true;
      lose_metadata(losses, "its Photoshop paths");
    } else if (resource.id == guides || resource.id == slices) {
      // Every file has these, most with no guide and one slice of the whole.
      const std::uint64_t count = resource.id == guides     ? big_at(data, 12, 4)
                                  : big_at(data, 0, 4) == 6 ? big_at(data, 24 + 2 * big_at(data, 20, 4), 4) / 2
                                                            : 0;
      if (count > 0) lose_metadata(losses, "its Photoshop guides or slices");
    } else if (is_among(resource.id, {1031, 1073, 1074, 1080})) {
      lose_metadata(losses, "its Photoshop samplers, counts or measuring scale");
    } else if (resource.id != path_origins) {
      kept.push_back(std::move(resource));
    }
  }
  std::erase_if(kept, [&](const Resource& resource) { return lost_path && resource.id == clipping_path_name; });
  resources = std::move(kept);
}

bool is_invertible(const Mapping& mapping) {
  const auto finite = [](double value) { return std::isfinite(value); };
  return std::ranges::all_of(mapping, finite) && std::ranges::all_of(inverse_of(mapping), finite);
}

}  // namespace

void move_metadata(Metadata& metadata, const Movement& movement, Losses& losses) {
  if (movement.is_none()) return;
  move_resolution(metadata, movement, losses);
  move_exif(metadata.exif, movement, losses);
  move_resources(metadata.resources, movement, losses);
  move_xmp(metadata.xmp, movement, losses);
  std::erase_if(metadata.chunks, [&](const auto& chunk) {
    const bool placed = is_among(chunk.first, {"oFFs", "sCAL", "sTER", "vpAg", "caNv", "npTc", "npLb", "npOl", "grAb"});
    if (placed) lose_metadata(losses, fmt::format("its {} chunk, which states sizes or places", chunk.first));
    return placed;
  });
  // ImageMagick repeats EXIF and TIFF's tags as text.
  std::erase_if(metadata.texts, [](const Text& text) {
    return is_among(text.key,
                    {"exif:PixelXDimension", "exif:PixelYDimension", "exif:ExifImageWidth", "exif:ExifImageLength",
                     "exif:ImageWidth", "exif:ImageLength", "exif:Orientation", "exif:SubjectArea"});
  });
}

void follow(Contents& contents, std::size_t frame, const Change& change) {
  require(frame < contents.frames.size(), "there is no frame {} among {}", frame, contents.frames.size());
  require(change.size.width > 0 && change.size.height > 0, "the new size {} is empty", to_string(change.size));
  Frame& changed = contents.frames[frame];
  Metadata& metadata = changed.metadata;
  const bool known =
      change.mapping && is_invertible(*change.mapping) && changed.size.width > 0 && changed.size.height > 0;
  const Movement movement{changed.size, change.size, known ? change.mapping : std::nullopt};
  move_metadata(metadata, movement, contents.losses);
  if (change.new_values || !movement.is_none()) erase_gdal_statistics(metadata.exif.image);
  if (change.new_values) revalue_description(metadata.exif.image);
  changed.size = change.size;
  changed.shrink = 1;
}

}  // namespace texflow::io
