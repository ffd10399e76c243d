// Puts metadata into a JPEG file.
#include <cmath>

#include "runtime/core/numbers.hpp"
#include "runtime/io/containers/directories.hpp"
#include "runtime/io/containers/jpeg_labels.hpp"
#include "runtime/io/containers/jpeg_segments.hpp"
#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/resolution.hpp"
#include "runtime/io/containers/xml.hpp"

namespace texflow::io {
namespace {

constexpr std::size_t jpeg_segment_bytes = 65533;

void append_segment(Bytes& file, int marker, std::string_view label, ByteSpan data) {
  append_number(file, 2, 0xff00 + marker);
  append_number(file, 2, 2 + label.size() + data.size());
  append(file, label);
  append(file, data);
}

/// As many segments as it takes, none for no data. `label` is given each one's offset, and has a fixed length.
template <class Label>
void append_segments(Bytes& file, int marker, ByteSpan data, Label label) {
  const std::size_t room = jpeg_segment_bytes - label(0).size();
  for (std::size_t at = 0; at < data.size(); at += room) append_segment(file, marker, label(at), slice(data, at, room));
}

/// JFIF has whole numbers of 16 bits. Nothing if they would be off by more than 0.1%.
std::optional<Resolution> jfif_resolution(const Resolution& given) {
  std::vector<Resolution> ways{given};
  if (given.unit == Resolution::Unit::none) {
    const double scale = 10000 / std::max(given.x, given.y);
    ways.push_back({given.x * scale, given.y * scale, given.unit});
  } else {
    ways.insert(ways.begin(), in_unit(given, Resolution::Unit::inch));
  }
  const auto fits = [](double value) { return value < 65535 && std::abs(std::round(value) - value) < 1e-3 * value; };
  for (const Resolution& way : ways) {
    if (fits(way.x) && fits(way.y)) return way;
  }
  return std::nullopt;
}

void append_jfif(Bytes& file, const Resolution& resolution) {
  Bytes data{1, 1, static_cast<std::uint8_t>(resolution.unit)};
  append_number(data, 2, std::lround(resolution.x));
  append_number(data, 2, std::lround(resolution.y));
  append_number(data, 2, 0);
  append_segment(file, jpeg::app, jpeg::jfif_label, data);
}

void append_jpeg_exif(Bytes& file, Exif exif, Losses& losses) {
  constexpr std::size_t room = jpeg_segment_bytes - exif_label.size();
  Bytes block = serialize_exif(exif);
  if (block.size() > room && exif.maker_note_offset != 0) {
    exif.maker_note_offset = 0;
    block = serialize_exif(exif);
  }
  while (block.size() > room) {
    std::pair<Fields*, Fields::iterator> largest{};
    for (Fields* fields : {&exif.image, &exif.photo, &exif.interoperability, &exif.gps}) {
      for (auto field = fields->begin(); field != fields->end(); ++field) {
        if (largest.first == nullptr || field->second.value.size() > largest.second->second.value.size()) {
          largest = {fields, field};
        }
      }
    }
    if (largest.second->second.value.size() < 1024)
      return lose_metadata(losses, "its EXIF, which is too large for JPEG");
    lose_metadata(losses, fmt::format("its EXIF field {}, which is too large for JPEG", largest.second->first));
    largest.first->erase(largest.second);
    block = serialize_exif(exif);
  }
  if (!block.empty()) append_segment(file, jpeg::app + 1, exif_label, block);
}

void append_jpeg_xmp(Bytes& file, const std::string& xmp, Losses& losses) {
  constexpr std::size_t room = jpeg_segment_bytes - jpeg::xmp_label.size();
  if (xmp.empty()) return;
  const std::optional<SplitXmp> split = xmp.size() <= room ? SplitXmp{xmp} : split_xmp(xmp, room);
  if (!split) return lose_metadata(losses, "its XMP, which is too large for JPEG");
  append_segment(file, jpeg::app + 1, jpeg::xmp_label, as_bytes(split->packet));
  append_segments(file, jpeg::app + 1, as_bytes(split->extension), [&](std::size_t offset) {
    Bytes place;
    append_number(place, 4, split->extension.size());
    append_number(place, 4, offset);
    return std::string(jpeg::extended_xmp_label) + split->digest + std::string(as_text(place));
  });
}

void append_jpeg_profile(Bytes& file, ByteSpan icc, Losses& losses) {
  constexpr std::size_t room = jpeg_segment_bytes - jpeg::icc_label.size() - 2;
  const std::size_t count = divide_up(icc.size(), room);
  if (count > 255) return lose(losses, Loss::Kind::content, "its ICC profile, which is too large for JPEG");
  append_segments(file, jpeg::app + 2, icc, [&](std::size_t offset) {
    return std::string(jpeg::icc_label) + static_cast<char>(offset / room + 1) + static_cast<char>(count);
  });
}

}  // namespace

Bytes with_jpeg_metadata(ByteSpan jpeg, const Frame& frame, Losses& losses) {
  const Metadata& metadata = frame.metadata;
  const JpegParts parts = split_jpeg(jpeg);
  Bytes file{0xff, jpeg::start};

  // JFIF also says that the channels are YCbCr, so it is written only where it was.
  const bool has_jfif = std::ranges::any_of(parts.segments, [](const JpegSegment& segment) {
    return segment.marker == jpeg::app && has_text(segment.data, 0, jpeg::jfif_label);
  });
  const auto density = has_jfif && metadata.resolution ? jfif_resolution(*metadata.resolution) : std::nullopt;
  if (has_jfif) append_jfif(file, density.value_or(Resolution{1, 1, Resolution::Unit::none}));

  append_jpeg_exif(file, exif_with_resolution(metadata, density.has_value()), losses);
  append_jpeg_xmp(file, metadata.xmp, losses);
  append_jpeg_profile(file, frame.colour.icc, losses);
  append_segments(file, jpeg::app + 13, serialize_resources(metadata.resources, metadata.iptc),
                  [](std::size_t /*offset*/) { return jpeg::resources_label; });
  for (const Text& text : metadata.texts) {
    append_segments(file, jpeg::comment, as_bytes(text.key == "Comment" ? text.value : text.key + ": " + text.value),
                    [](std::size_t /*offset*/) { return ""sv; });
  }

  file.reserve(file.size() + parts.end + 2);
  for (const JpegSegment& segment : parts.segments) {
    if (!jpeg::is_metadata(segment.marker, segment.data)) append(file, segment.whole);
  }
  append_number(file, 2, 0xff00 + jpeg::end);
  return file;
}

}  // namespace texflow::io
