// What a file says about a frame. These are plain values, which callers may read and edit.
#pragma once

#include <map>
#include <optional>
#include <texflow/files.hpp>

namespace texflow::io {

/// The value of a TIFF or EXIF tag.
struct Field {
  std::uint16_t type = 0;  ///< TIFF's number: 2 is text, 3 a short, 4 a long, 5 a fraction, 12 a double.
  Bytes value;             ///< Little-endian, whatever the file's order.
  friend bool operator==(const Field&, const Field&) = default;
};

/// By tag.
using Fields = std::map<std::uint16_t, Field>;

/// EXIF's directories, less the thumbnail and the fields that say how pixels are stored.
struct Exif {
  Fields image;  ///< From a TIFF file, all that describes the page: GeoTIFF's, GDAL's and ImageJ's tags too.
  Fields photo;
  Fields interoperability;
  Fields gps;
  /// Many maker notes can be read only in the byte order, and at the offset, that they were written with.
  bool big_endian = false;
  std::uint32_t maker_note_offset = 0;
  friend bool operator==(const Exif&, const Exif&) = default;
};

/// Pixels in a unit of length, across and down.
struct Resolution {
  /// With `none`, only the ratio counts, unless a description names the unit, as ImageJ's does.
  enum class Unit : std::uint8_t { none, inch, centimetre };
  double x = 72;
  double y = 72;
  Unit unit = Unit::inch;
  friend bool operator==(const Resolution&, const Resolution&) = default;
};

/// A PNG's text, or a comment, whose key is `Comment`.
struct Text {
  std::string key;
  std::string value;  ///< UTF-8 from PNG. Other formats state no encoding, and give their bytes.
  friend bool operator==(const Text&, const Text&) = default;
};

/// Photoshop's image resource: a path, for example.
struct Resource {
  std::uint16_t id = 0;
  std::string name;
  Bytes data;
  friend bool operator==(const Resource&, const Resource&) = default;
};

/// Each part is empty if absent. It describes upright pixels, and holds no picture.
struct Metadata {
  Exif exif;
  std::string xmp;
  Bytes iptc;
  std::optional<Resolution> resolution;  ///< On writing, it overrides EXIF's.
  std::vector<Text> texts;
  std::vector<Resource> resources;
  /// PNG's ancillary chunks that hold no picture and do not depend on the pixels, by type.
  std::vector<std::pair<std::string, Bytes>> chunks;
  friend bool operator==(const Metadata&, const Metadata&) = default;
};

/// From a TIFF structure, with or without JPEG's `Exif\0\0`. Nothing if it is none; damaged fields are left out.
TEXFLOW_API std::optional<Exif> parse_exif(ByteSpan block);
/// A TIFF structure that holds these fields and no other bytes. Empty if there are none.
TEXFLOW_API Bytes serialize_exif(const Exif& exif);

}  // namespace texflow::io
