#include "runtime/io/containers/tiff_assembly.hpp"

#include <cmath>
#include <utility>

#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/resolution.hpp"
#include "runtime/io/meaning/description.hpp"

namespace texflow::io {
namespace {

Exif tiff_tags_of(const Frame& frame) {
  const Metadata& metadata = frame.metadata;
  Exif exif = exif_with_resolution(metadata, false);
  const auto put = [&](std::uint16_t id, std::uint16_t type, ByteSpan bytes) {
    if (!bytes.empty()) exif.image[id] = {type, copy_of(bytes)};
  };
  put(tag::icc, field_type::undefined, frame.colour.icc);
  put(tag::xmp, field_type::byte, as_bytes(metadata.xmp));
  put(tag::iptc, field_type::undefined, metadata.iptc);
  put(tag::photoshop, field_type::byte, serialize_resources(metadata.resources));
  if (frame.no_data)
    exif.image[tag::no_data] = text_field(std::isnan(*frame.no_data) ? "nan" : fmt::format("{}", *frame.no_data));
  return exif;
}

/// Maker notes and ImageJ's tags are bytes in the order of their file.
std::endian tiff_order(const Exif& exif) {
  const bool bound = exif.photo.contains(tag::maker_note) || exif.image.contains(tag::imagej_metadata);
  return bound && exif.big_endian ? std::endian::big : std::endian::little;
}

Fields with_level(Fields fields, const TiffLevel& level, bool big) {
  const auto put = [&](std::uint16_t id, int number) { fields[id] = number_field(field_type::u32, {1.0 * number}); };
  put(tag::width, level.size.width);
  put(tag::height, level.size.height);
  if (level.tiled) put(tag::tile_width, level.block.width);
  put(level.tiled ? tag::tile_height : tag::rows_per_strip, level.block.height);
  const std::uint16_t type = big ? field_type::u64 : field_type::u32;
  fields[level.tiled ? tag::tile_offsets : tag::strip_offsets] = number_field(type, level.offsets);
  fields[level.tiled ? tag::tile_bytes : tag::strip_bytes] = number_field(type, level.counts);
  return fields;
}

}  // namespace

TiffAssembly::TiffAssembly(const Contents& contents, const ByteSink& sink)
    : sink_(sink), first_(contents.frames.front().metadata.exif), order_(tiff_order(first_)) {
  const auto header_bytes = [&](bool big) { return DirectoryWriter({order_, big}, first_).take().size(); };
  add_block(Bytes(std::max(header_bytes(false), header_bytes(true))));
}

std::uint64_t TiffAssembly::add_block(ByteSpan block) {
  sink_(size_, block);
  return std::exchange(size_, size_ + block.size());
}

void TiffAssembly::add_page(const Frame& frame, Fields samples, std::vector<TiffLevel> levels) {
  pages_.push_back({tiff_tags_of(frame), std::move(samples), std::move(levels)});
}

// GDAL, libvips and OpenSlide look for reduced copies after their page. Among several pages they would pass for more.
DirectoryWriter TiffAssembly::directories(bool big) const {
  DirectoryWriter writer({order_, big}, first_);
  writer.skip_to(size_);
  for (const auto& [tags, samples, levels] : pages_) {
    std::vector<Fields> copies;
    for (const TiffLevel& level : std::span(levels).subspan(1)) {
      Fields& copy = copies.emplace_back(with_level(samples, level, big));
      copy[tag::subfile_type] = number_field(field_type::u32, {1});
      if (tags.image.contains(tag::no_data)) copy[tag::no_data] = tags.image.at(tag::no_data);
    }
    Exif page = tags;
    Fields fields = with_level(samples, levels.front(), big);
    fields.merge(page.image);
    retype_description(fields);
    page.image = std::move(fields);
    writer.add_page(std::move(page), pages_.size() > 1 ? std::exchange(copies, {}) : std::vector<Fields>());
    for (Fields& copy : copies) writer.add_page({.image = std::move(copy)});
  }
  return writer;
}

void TiffAssembly::finish() {
  constexpr std::uint64_t classic_limit = 4'000'000'000;
  if (size_ % 2 != 0) add_block(Bytes{0});
  DirectoryWriter writer = directories(size_ > classic_limit);
  if (size_ <= classic_limit && writer.size() > classic_limit) writer = directories(true);
  add_block(writer.take());
  sink_(0, writer.skipped_header());
}

}  // namespace texflow::io
