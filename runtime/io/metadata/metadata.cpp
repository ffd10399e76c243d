#include "runtime/io/metadata.hpp"

#include <algorithm>
#include <initializer_list>

#include "runtime/io/metadata/exif.hpp"
#include "runtime/io/metadata/iptc.hpp"
#include "runtime/io/metadata/xmp.hpp"

namespace texflow::io {
namespace {

template <class Edit>
void edit_exif(Metadata& metadata, Edit edit) {
  std::optional<Exif> exif = parse_exif(metadata.exif);
  if (exif) edit(*exif);
  metadata.exif = exif ? serialize_exif(*exif) : Bytes{};
}

void edit_xmp(Metadata& metadata, XmpFilter unwanted) {
  metadata.xmp = xmp_without(metadata.xmp, unwanted).value_or("");
}

void edit_iptc(Metadata& metadata, IptcFilter unwanted) {
  metadata.iptc = iptc_without(metadata.iptc, unwanted).value_or(Bytes{});
}

void update_field(ExifDirectory& directory, std::uint16_t tag, int value) {
  if (directory.contains(tag)) directory[tag] = ExifField::of(value);
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// Whatever the prefix, since drones and phones have namespaces of their own.
bool names_a_location(std::string_view name) {
  name.remove_prefix(name.find(':') + 1);
  for (const std::string_view part : {"GPS", "Gps", "Latitude", "Longitude", "Longtitude", "Altitude", "Location"}) {
    if (name.find(part) != std::string_view::npos) return true;
  }
  return is_among(name, {"City", "State", "ProvinceState", "Country", "CountryCode", "CountryName", "Sublocation"});
}

/// The orientation, thumbnails, and what refers to parts of the file that are not carried over.
bool describes_stored_pixels(std::string_view name) {
  return name.starts_with("hdrgm:") || name.starts_with("GCamera:MicroVideo") ||
         name.starts_with("GCamera:MotionPhoto") ||
         is_among(name, {"tiff:Orientation", "xmp:Thumbnails", "xap:Thumbnails", "xmpNote:HasExtendedXMP",
                         "Container:Directory"});
}

}  // namespace

void strip_location(Metadata& metadata) {
  edit_exif(metadata, [](Exif& exif) {
    exif.gps.clear();
    exif.photo.erase(exif_tag::maker_note);  // Several makers keep place names there.
  });
  edit_xmp(metadata, names_a_location);
  // The places shown, and the city, district, state and country.
  edit_iptc(metadata, [](int field) { return field == 26 || field == 27 || (field >= 90 && field <= 101); });
}

int take_orientation(Metadata& metadata) {
  std::uint32_t orientation = 1;
  edit_exif(metadata, [&](Exif& exif) {
    if (exif.image.contains(exif_tag::orientation)) orientation = exif.image[exif_tag::orientation].number();
    update_field(exif.image, exif_tag::orientation, 1);
  });
  edit_xmp(metadata, describes_stored_pixels);
  edit_iptc(metadata, [](int field) { return field == 131 || (field >= 200 && field <= 202); });  // Shape and preview.
  return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
}

void set_dimensions(Metadata& metadata, Size size) {
  edit_exif(metadata, [&](Exif& exif) {
    update_field(exif.photo, exif_tag::width, size.width);
    update_field(exif.photo, exif_tag::height, size.height);
  });
  edit_xmp(metadata, [](std::string_view name) {
    return is_among(name, {"tiff:ImageWidth", "tiff:ImageLength", "exif:PixelXDimension", "exif:PixelYDimension"});
  });
}

bool says_motion_photo(const Metadata& metadata) {
  const auto says = [&](std::string_view words) { return metadata.xmp.find(words) != std::string::npos; };
  return says("Camera:MicroVideoOffset") || says("video/mp4") || says("video/quicktime");
}

bool says_adobe_rgb(const Metadata& metadata) {
  constexpr std::uint32_t not_srgb = 0xffff;
  Exif exif = parse_exif(metadata.exif).value_or(Exif{});
  return exif.photo[exif_tag::colour_space].number() == not_srgb &&
         as_text(exif.interoperability[exif_tag::interoperability_index].value).starts_with("R03");
}

void declare_srgb(Metadata& metadata) {
  metadata.icc.clear();
  edit_exif(metadata, [](Exif& exif) {
    update_field(exif.photo, exif_tag::colour_space, 1);
    exif.interoperability.clear();  // Its `R03` means Adobe RGB.
  });
  edit_xmp(metadata, [](std::string_view name) { return is_among(name, {"photoshop:ICCProfile", "exif:ColorSpace"}); });
}

}  // namespace texflow::io
