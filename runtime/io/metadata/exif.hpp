// EXIF and the TIFF structure that holds it. libexif is not used, since it reads no TIFF files and moves maker notes.
#pragma once

#include <bit>
#include <map>
#include <optional>

#include "runtime/io/bytes.hpp"

namespace texflow::io {

inline constexpr std::string_view jpeg_exif_label{"Exif\0\0", 6};

namespace exif_tag {
inline constexpr std::uint16_t interoperability_index = 1;
inline constexpr std::uint16_t orientation = 274;
inline constexpr std::uint16_t maker_note = 37500;
inline constexpr std::uint16_t colour_space = 40961;
inline constexpr std::uint16_t width = 40962;
inline constexpr std::uint16_t height = 40963;
}  // namespace exif_tag

struct ExifField {
  std::uint16_t type = 0;
  Bytes value;               ///< Little-endian, whatever the file's order.
  std::uint32_t offset = 0;  ///< Where the value was.

  /// A short, or a long if it needs one.
  static ExifField of(std::uint32_t number);
  /// 0 unless the field has such an integer.
  [[nodiscard]] std::uint32_t number(std::size_t index = 0) const;
};

using ExifDirectory = std::map<std::uint16_t, ExifField>;

/// The fields that describe the picture. Thumbnails, and fields on how pixels are stored, are not among them.
struct Exif {
  std::endian order = std::endian::little;
  ExifDirectory image;
  ExifDirectory photo;
  ExifDirectory interoperability;
  ExifDirectory gps;
};

/// From an EXIF block or a TIFF file. Damaged fields are left out.
std::optional<Exif> parse_exif(ByteSpan tiff);
/// An EXIF block that holds these fields and no other bytes of the original. Empty if there are none.
Bytes serialize_exif(const Exif& exif);
/// Adds the fields to the first page of a TIFF file. False, and no change, for BigTIFF.
bool add_exif_to_tiff(Bytes& tiff, Exif exif);

/// A field of a TIFF file's first page as it is stored, whatever type it claims. Empty for BigTIFF.
ByteSpan stored_field(ByteSpan tiff, std::uint16_t tag);

/// Whether a TIFF file holds a sensor's data.
bool has_sensor_data(ByteSpan tiff);

}  // namespace texflow::io
