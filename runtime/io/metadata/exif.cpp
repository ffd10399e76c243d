#include "runtime/io/metadata/exif.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "runtime/io/byte_order.hpp"

namespace texflow::io {
namespace {

constexpr std::uint16_t short_type = 3;
constexpr std::uint16_t long_type = 4;
constexpr std::uint16_t photo_pointer = 34665;
constexpr std::uint16_t gps_pointer = 34853;
constexpr std::uint16_t interoperability_pointer = 40965;
constexpr std::size_t tiff_header_bytes = 8;
constexpr std::size_t exif_entry_bytes = 12;

/// 0 for an unknown type.
std::size_t element_bytes(std::uint16_t type) {
  constexpr std::array<std::uint8_t, 14> sizes = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
  return type < sizes.size() ? sizes[type] : 0;
}

/// Between little-endian and `order`.
Bytes reordered(Bytes value, std::uint16_t type, std::endian order) {
  if (order == std::endian::little) return value;
  const bool rational = type == 5 || type == 10;
  const auto word = static_cast<std::ptrdiff_t>(rational ? 4 : element_bytes(type));
  for (auto at = value.begin(); at != value.end(); at += word) std::reverse(at, at + word);
  return value;
}

bool is_descriptive_or_pointer(std::uint16_t tag) {
  // clang-format off
  constexpr auto tags = std::to_array<std::uint16_t>({
      269, 270, 271, 272, 305, 306, 315, 316, 33432,    // Names, camera, software, date, artist and copyright.
      exif_tag::orientation, 282, 283, 296,             // Orientation and resolution.
      318, 319, 531,                                    // White point, primaries and chroma siting.
      18246, 18249, 40091, 40092, 40093, 40094, 40095,  // Windows' rating, title and keywords.
      photo_pointer, gps_pointer,
  });
  // clang-format on
  return std::find(tags.begin(), tags.end(), tag) != tags.end();
}

bool is_any_tag(std::uint16_t /*tag*/) { return true; }

class DirectoryParser {
 public:
  explicit DirectoryParser(ByteSpan tiff)
      : tiff_(tiff), order_(has_text(tiff, 0, "MM") ? std::endian::big : std::endian::little), budget_(tiff.size()) {}

  [[nodiscard]] bool valid() const {
    return (order_ == std::endian::big || has_text(tiff_, 0, "II")) && number(2, 2) == 42 &&
           first() >= tiff_header_bytes && holds(tiff_, first(), 2);
  }
  [[nodiscard]] std::endian order() const { return order_; }
  [[nodiscard]] std::uint32_t first() const { return number(4, 4); }

  ExifDirectory parse(std::uint64_t offset, const std::function<bool(std::uint16_t)>& wanted = is_any_tag) {
    ExifDirectory directory;
    const std::uint32_t entries = offset < tiff_header_bytes ? 0 : number(offset, 2);
    for (std::uint32_t i = 0; i < entries; ++i) {
      const std::uint64_t entry = offset + 2 + i * exif_entry_bytes;
      if (!holds(tiff_, entry, exif_entry_bytes)) break;
      const auto tag = static_cast<std::uint16_t>(number(entry, 2));
      const auto type = static_cast<std::uint16_t>(number(entry + 2, 2));
      const std::uint64_t length = element_bytes(type) * number(entry + 4, 4);
      const std::uint64_t start = length > 4 ? number(entry + 8, 4) : entry + 8;
      if (!wanted(tag) || length == 0 || length > budget_ || !holds(tiff_, start, length)) continue;
      budget_ -= length;
      const ByteSpan value = tiff_.subspan(start, length);
      directory[tag] = {type, reordered({value.begin(), value.end()}, type, order_), static_cast<std::uint32_t>(start)};
    }
    return directory;
  }

  /// The directory that a field of `parent` points to. The field is removed.
  ExifDirectory follow(ExifDirectory& parent, std::uint16_t pointer) {
    const auto field = parent.extract(pointer);
    return field ? parse(field.mapped().number()) : ExifDirectory{};
  }

 private:
  [[nodiscard]] std::uint32_t number(std::uint64_t offset, int width) const {
    return number_at(tiff_, offset, width, order_);
  }

  ByteSpan tiff_;
  std::endian order_;
  std::size_t budget_;  // Fields that all point at one large value must not multiply it.
};

/// Returns the directory's offset. A maker note is not written again if `note_offset` says where it is.
std::uint32_t append_directory(Bytes& tiff, const ExifDirectory& directory, std::endian order,
                               std::size_t note_offset = 0) {
  tiff.resize(tiff.size() + tiff.size() % 2);
  const std::size_t start = tiff.size();
  tiff.resize(start + 2 + directory.size() * exif_entry_bytes + 4);
  put_number(tiff, start, 2, order, directory.size());
  std::size_t entry = start + 2;
  for (const auto& [tag, field] : directory) {
    const Bytes value = reordered(field.value, field.type, order);
    put_number(tiff, entry, 2, order, tag);
    put_number(tiff, entry + 2, 2, order, field.type);
    put_number(tiff, entry + 4, 4, order, value.size() / element_bytes(field.type));
    if (value.size() <= 4) {
      std::copy(value.begin(), value.end(), &tiff[entry + 8]);
    } else if (tag == exif_tag::maker_note && note_offset != 0) {
      put_number(tiff, entry + 8, 4, order, note_offset);
    } else {
      put_number(tiff, entry + 8, 4, order, tiff.size());
      append(tiff, value);
      tiff.resize(tiff.size() + tiff.size() % 2);
    }
    entry += exif_entry_bytes;
  }
  return static_cast<std::uint32_t>(start);
}

void append_directories(Bytes& tiff, Exif exif, std::size_t note_offset) {
  const auto link = [&](ExifDirectory& parent, std::uint16_t pointer, const ExifDirectory& child, std::size_t note) {
    if (child.empty()) return;
    Bytes offset(4);
    put_number(offset, 0, 4, std::endian::little, append_directory(tiff, child, exif.order, note));
    parent[pointer] = {long_type, offset};
  };
  link(exif.photo, interoperability_pointer, exif.interoperability, 0);
  link(exif.image, photo_pointer, exif.photo, note_offset);
  link(exif.image, gps_pointer, exif.gps, 0);
  const std::uint32_t first = append_directory(tiff, exif.image, exif.order);
  put_number(tiff, 4, 4, exif.order, first);
}

}  // namespace

ExifField ExifField::of(std::uint32_t number) {
  const int width = number > 0xffff ? 4 : 2;
  ExifField field{width == 4 ? long_type : short_type, Bytes(width)};
  put_number(field.value, 0, width, std::endian::little, number);
  return field;
}

std::uint32_t ExifField::number(std::size_t index) const {
  if (type != 1 && type != short_type && type != long_type && type != 13) return 0;
  const std::size_t width = element_bytes(type);
  return number_at(value, index * width, static_cast<int>(width), std::endian::little);
}

std::optional<Exif> parse_exif(ByteSpan tiff) {
  DirectoryParser parser(tiff);
  if (!parser.valid()) return std::nullopt;
  Exif exif{parser.order(), parser.parse(parser.first(), is_descriptive_or_pointer)};
  exif.photo = parser.follow(exif.image, photo_pointer);
  exif.gps = parser.follow(exif.image, gps_pointer);
  exif.interoperability = parser.follow(exif.photo, interoperability_pointer);
  return exif;
}

Bytes serialize_exif(const Exif& exif) {
  if (exif.image.empty() && exif.photo.empty() && exif.interoperability.empty() && exif.gps.empty()) return {};
  Bytes tiff(tiff_header_bytes);
  tiff[0] = tiff[1] = exif.order == std::endian::big ? 'M' : 'I';
  put_number(tiff, 2, 2, exif.order, 42);

  // Many maker notes hold offsets from the start of the block, so one stays where it was unless that wastes much.
  constexpr std::size_t farthest_note = 8192;
  std::size_t note_offset = 0;
  if (const auto note = exif.photo.find(exif_tag::maker_note); note != exif.photo.end()) {
    const ExifField& field = note->second;
    if (field.value.size() > 4 && field.offset >= tiff_header_bytes && field.offset <= farthest_note) {
      note_offset = field.offset;
      tiff.resize(note_offset);
      append(tiff, reordered(field.value, field.type, exif.order));
    }
  }
  append_directories(tiff, exif, note_offset);
  return tiff;
}

bool add_exif_to_tiff(Bytes& tiff, Exif exif) {
  DirectoryParser parser(tiff);
  if (!parser.valid()) return false;
  ExifDirectory page = parser.parse(parser.first());
  page.merge(exif.image);
  exif.image = std::move(page);
  exif.order = parser.order();
  append_directories(tiff, std::move(exif), 0);
  return true;
}

ByteSpan stored_field(ByteSpan tiff, std::uint16_t tag) {
  DirectoryParser parser(tiff);
  if (!parser.valid()) return {};
  ExifDirectory page = parser.parse(parser.first(), [&](std::uint16_t found) { return found == tag; });
  return tiff.subspan(page[tag].offset, page[tag].value.size());
}

bool has_sensor_data(ByteSpan tiff) {
  constexpr std::uint16_t photometric = 262;
  constexpr std::uint16_t sub_images = 330;
  constexpr std::uint16_t dng_version = 50706;
  const auto telling = [](std::uint16_t tag) { return tag == photometric || tag == sub_images || tag == dng_version; };
  const auto is_sensor = [&](ExifDirectory directory) {
    const std::uint32_t kind = directory[photometric].number();
    return kind == 32803 || kind == 34892;  // A colour filter array, or linear raw.
  };

  DirectoryParser parser(tiff);
  if (!parser.valid()) return false;
  ExifDirectory page = parser.parse(parser.first(), telling);
  if (has_text(tiff, 8, "CR\2") || page.contains(dng_version) || is_sensor(page)) return true;
  for (std::size_t i = 0; i < 8; ++i) {
    if (is_sensor(parser.parse(page[sub_images].number(i), telling))) return true;
  }
  return false;
}

}  // namespace texflow::io
