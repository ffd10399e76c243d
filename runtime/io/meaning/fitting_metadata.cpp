#include "runtime/io/containers/fields.hpp"
#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/resolution.hpp"
#include "runtime/io/meaning/description.hpp"
#include "runtime/io/meaning/fitting.hpp"
#include "runtime/io/meaning/geotiff.hpp"

namespace texflow::io {
namespace {

/// Whether EXIF now says it.
bool move_to_exif(const Text& text, Exif& exif, FileFormat format) {
  const std::uint16_t id = text.key == "Description" ? tag::description
                           : text.key == "Author"    ? tag::artist
                           : text.key == "Copyright" ? tag::copyright
                           : text.key == "Software"  ? tag::software
                                                     : 0;
  if (id != 0)
    return exif.image.try_emplace(id, text_field(text.value)).second || text_of(exif.image, id) == text.value;
  if (text.key != "Comment" || format == FileFormat::jpeg) return false;
  const bool ascii = std::ranges::all_of(as_bytes(text.value), [](std::uint8_t byte) { return byte < 0x80; });
  Field comment{field_type::undefined, copy_of(as_bytes(ascii ? "ASCII\0\0\0"sv : "\0\0\0\0\0\0\0\0"sv))};
  append(comment.value, text.value);
  const auto old = exif.photo.find(tag::user_comment);
  if (old != exif.photo.end() && !is_padding(slice(old->second.value, 8))) return false;
  exif.photo[tag::user_comment] = std::move(comment);
  return true;
}

void fit_texts(Metadata& metadata, FileFormat format, Losses& losses) {
  if (format == FileFormat::png) return;
  for (const auto& [type, data] : metadata.chunks) lose_metadata(losses, fmt::format("its {} chunk", printable(type)));
  std::erase_if(metadata.texts, [&](const Text& text) {
    if (move_to_exif(text, metadata.exif, format)) return true;
    if (format != FileFormat::jpeg) lose_metadata(losses, fmt::format("its text \"{}\"", printable(text.key)));
    return format != FileFormat::jpeg;
  });
}

/// Other formats could hold these tags in their EXIF, but no reader would look there.
void drop_tiff_tags(Frame& frame, FileFormat format, Losses& losses) {
  Fields& image = frame.metadata.exif.image;
  if (erase_map_coordinates(image)) lose_metadata(losses, std::string(map_coordinates));
  if (erase_fields(image, {tag::gdal_metadata})) lose_metadata(losses, "its GDAL metadata");
  if (erase_fields(image, {tag::imagej_counts, tag::imagej_metadata})) lose_metadata(losses, "its ImageJ metadata");
  if (frame.white_is_zero) lose_metadata(losses, "its wish to be shown inverted");
  const double hole = frame.no_data.value_or(0);
  const bool keyed = format == FileFormat::png && frame.exact && channels_of(frame.format) == 1 &&
                     frame.palette.empty() && hole == std::floor(hole) && hole >= 0 &&
                     hole <= (frame.format == Format::u8x1 ? 255 : 65535);
  if (!frame.no_data || keyed) return;
  lose(losses, Loss::Kind::content, "its no-data value");
  if (frame.exact) frame.no_data.reset();
}

}  // namespace

void fit_metadata(Contents& contents, std::size_t index, FileFormat format, Losses& losses) {
  Frame& frame = contents.frames[index];
  Metadata& metadata = frame.metadata;
  require(!metadata.resolution || is_valid(*metadata.resolution), "a resolution must be above 0 and below 2^32");
  for (const auto& [id, side] :
       {std::pair(tag::photo_width, frame.size.width), std::pair(tag::photo_height, frame.size.height)}) {
    if (metadata.exif.photo.contains(id)) metadata.exif.photo[id] = number_field(field_type::u32, {1.0 * side});
  }
  fit_description(contents, index, format, losses);
  fit_texts(metadata, format, losses);
  if (format != FileFormat::tiff) drop_tiff_tags(frame, format, losses);
  if (format == FileFormat::webp || format == FileFormat::avif) {
    if (!metadata.iptc.empty()) lose_metadata(losses, "its IPTC");
    for (const Resource& resource : metadata.resources) {
      lose_metadata(losses, is_path_resource(resource.id) ? "its Photoshop paths" : "its Photoshop settings");
    }
  }
}

}  // namespace texflow::io
