// Removing metadata. For a location, what stays is listed, since new ways to state a place appear all the time.
#include <cctype>
#include <texflow/io/edit.hpp>

#include "runtime/io/containers/fields.hpp"
#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/xml.hpp"
#include "runtime/io/meaning/geotiff.hpp"

namespace texflow::io {
namespace {

bool sounds_like_a_place(std::string_view name) {
  std::string lower;
  for (const char letter : name) lower += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const auto within = [&](std::string_view word) { return mentions(lower, word); };
  return is_among(lower, {"lat", "lon", "lng", "long", "alt", "state", "place"}) || lower.starts_with("geo") ||
         std::ranges::any_of(std::array{"gps", "latitude", "longitude", "longtitude", "altitude", "location",
                                        "coordinate", "country", "province", "address", "postal", "locality"},
                             within) ||
         name.ends_with("City") || lower == "city";
}

bool is_placeless(const Xml::Item& item) {
  const std::string_view space = item.space;
  const std::string_view name = item.name;
  if (is_among(space, {xmp_space::rdf, "adobe:ns:meta/", "http://www.w3.org/XML/1998/namespace"})) return true;
  if (space == "http://purl.org/dc/elements/1.1/") {
    return is_among(name, {"contributor", "creator", "date", "description", "format", "identifier", "language",
                           "publisher", "rights", "source", "subject", "title", "type"});
  }
  if (space == xmp_space::photoshop) {
    return is_among(name, {"AuthorsPosition", "CaptionWriter", "Category", "ColorMode", "Credit", "DateCreated",
                           "DocumentAncestors", "Headline", "ICCProfile", "Instructions", "Source",
                           "SupplementalCategories", "TransmissionReference", "Urgency"});
  }
  if (space == "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/") {
    return is_among(name, {"AltTextAccessibility", "ExtDescrAccessibility", "IntellectualGenre", "Scene", "SubjectCode",
                           "CreatorContactInfo", "CiEmailWork", "CiUrlWork"});
  }
  if (space == xmp_space::iptc_extension) {
    return is_among(name, {"DigitalSourceType", "PersonInImage", "ImageRegion", "RegionBoundary", "Name"}) ||
           name.starts_with("rb");
  }
  // The standards of these have few names for places, but writers add their own.
  const bool known = space.starts_with(xmp_space::basic) || space.starts_with("http://ns.microsoft.com/photo/1.") ||
                     is_among(space, {xmp_space::tiff, xmp_space::exif, xmp_space::develop, xmp_space::panorama,
                                      xmp_space::regions, xmp_space::area, "http://ns.adobe.com/exif/1.0/aux/",
                                      "http://cipa.jp/exif/1.0/", "http://ns.adobe.com/pdf/1.3/",
                                      "http://ns.useplus.org/ldf/xmp/1.0/", "http://creativecommons.org/ns#"});
  return known && !sounds_like_a_place(name) && name != "MakerNote";
}

void strip_exif_location(Exif& exif) {
  exif.gps.clear();
  std::erase_if(exif.image, [](const auto& field) {
    const std::uint16_t id = field.first;
    const bool from_windows = id == 18246 || id == 18249 || (id >= 40091 && id <= 40095);
    return !(id <= 532 || from_windows || is_among(id, {tag::copyright, tag::imagej_counts, tag::imagej_metadata}));
  });
  // EXIF's own fields lie in this range. Several makers keep place names in their notes.
  std::erase_if(exif.photo, [](const auto& field) {
    const std::uint16_t id = field.first;
    return id < 33434 || id > 42240 ||
           is_among(id, {tag::maker_note, tag::gps_directory, tag::tie_points, tag::model_matrix});
  });
  exif.maker_note_offset = 0;
}

void strip_location(Metadata& metadata) {
  strip_exif_location(metadata.exif);
  Xml xmp(metadata.xmp);
  xmp.remove_if([](const Xml::Item& item) { return !is_placeless(item); });
  metadata.xmp = xmp.text();
  // The places shown, the city, district, state and country, a contact, and the fields that have no standard.
  const auto places = [](int field) {
    return field == 26 || field == 27 || (field >= 90 && field <= 101) || field == 118 || field > 135;
  };
  metadata.iptc = iptc_without(metadata.iptc, places).value_or(Bytes{});
  std::erase_if(metadata.texts, [](const Text& text) {
    return !is_among(text.key, {"Title", "Author", "Description", "Copyright", "Creation Time", "Software",
                                "Disclaimer", "Warning", "Source", "Comment", "comment"});
  });
  std::erase_if(metadata.resources, [](const Resource& resource) {
    // The name of the clipping path, the mark and address of a copyright, and the shape of a pixel.
    return !is_path_resource(resource.id) && !is_among(resource.id, {2999, 1034, 1035, 1064});
  });
  std::erase_if(metadata.chunks, [](const auto& chunk) {
    return !is_among(chunk.first, {"mDCV", "mDCv", "cLLI", "cLLi", "sTER", "pCAL", "sCAL", "oFFs"});
  });
}

void strip_all(Metadata& metadata) {
  Metadata kept;
  if (const auto& resolution = metadata.resolution; resolution && resolution->x != resolution->y)
    kept.resolution = resolution;
  metadata = std::move(kept);
}

}  // namespace

void strip(Contents& contents, Strip what) {
  if (what == Strip::none) return;
  for (Frame& frame : contents.frames) what == Strip::all ? strip_all(frame.metadata) : strip_location(frame.metadata);
  std::erase_if(contents.losses, [&](const Loss& loss) {
    if (what == Strip::location) return loss.what == map_coordinates;
    return loss.kind == Loss::Kind::metadata || loss.kind == Loss::Kind::attachment;
  });
  if (what == Strip::all) contents.attachments.clear();
}

}  // namespace texflow::io
