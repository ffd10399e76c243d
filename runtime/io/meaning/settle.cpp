#include "runtime/io/meaning/settle.hpp"

#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/resolution.hpp"
#include "runtime/io/containers/xml.hpp"
#include "runtime/io/meaning/geometry.hpp"
#include "runtime/io/meaning/hidden_pictures.hpp"
#include "runtime/io/meaning/pixels.hpp"
#include "runtime/io/meaning/profiles.hpp"

namespace texflow::io {
namespace {

/// TIFF keeps the other blocks among its tags, and so may EXIF.
void unpack_blocks(Frame& frame, Contents& contents) {
  Metadata& metadata = frame.metadata;
  Fields& image = metadata.exif.image;
  if (Bytes icc = take_field(image, tag::icc); frame.colour.icc.empty()) frame.colour.icc = std::move(icc);
  if (const Bytes xmp = take_field(image, tag::xmp); metadata.xmp.empty()) metadata.xmp = as_text(xmp);
  if (Bytes iptc = take_field(image, tag::iptc); has_text(iptc, 0, "8BIM")) {
    read_resources(iptc, frame, contents);
  } else if (metadata.iptc.empty()) {
    metadata.iptc = std::move(iptc);
  }
  read_resources(take_field(image, tag::photoshop), frame, contents);
  if (erase_fields(image, {tag::photoshop_layers})) lose(contents.losses, Loss::Kind::content, "its Photoshop layers");
}

/// Fields that point elsewhere in their file mean nothing in another.
void drop_pointers(Exif& exif, Contents& contents) {
  const auto points = [&](const auto& entry) {
    const auto& [id, field] = entry;
    // Those of MetaMorph, Olympus, Zeiss, Kodak, Hamamatsu and Alias' layers.
    const bool pointer = field.type == field_type::directory || field.type == field_type::directory64 ||
                         (id >= 33628 && id <= 33631) || is_among(id, {400, 33560, 34412, 33424, 65426, 50784});
    if (pointer) lose_metadata(contents.losses, fmt::format("its private tag {}", id));
    return pointer;
  };
  for (Fields* fields : {&exif.image, &exif.photo, &exif.interoperability, &exif.gps}) std::erase_if(*fields, points);
}

void settle_resolution(Metadata& metadata) {
  const std::optional<Resolution> in_exif = take_resolution(metadata.exif.image);
  std::optional<Resolution>& own = metadata.resolution;
  if (own && !is_valid(*own)) own.reset();
  // Encoders write 72 or 96 an inch where they were told nothing.
  const auto is_default = [](const Resolution& resolution) {
    const double x = in_unit(resolution, Resolution::Unit::inch).x;
    return resolution.x == resolution.y &&
           (resolution.unit == Resolution::Unit::none || std::abs(x - 72) < 0.1 || std::abs(x - 96) < 0.1);
  };
  if (in_exif && (!own || (is_default(*own) && !is_default(*in_exif)))) own = in_exif;
}

/// Returns the orientation that it states, or 0.
double settle_xmp(std::string& packet, Contents& contents) {
  if (is_padding(as_bytes(packet))) packet.clear();
  if (packet.empty()) return 0;
  Xml xmp(packet);
  if (!xmp.valid()) {
    lose_metadata(contents.losses, "its damaged XMP");
    packet.clear();
    return 0;
  }
  const Xml::Item* stated = xmp.find(xmp_space::tiff, "Orientation");
  const double orientation = stated != nullptr ? stated->number().value_or(0) : 0;
  xmp.remove_if([](const Xml::Item& item) {  // These repeat what the file itself says, and would go stale.
    if (item.space == xmp_space::tiff) {
      return is_among(item.name,
                      {"Orientation", "ImageWidth", "ImageLength", "XResolution", "YResolution", "ResolutionUnit",
                       "BitsPerSample", "SamplesPerPixel", "PhotometricInterpretation", "Compression", "NativeDigest"});
    }
    return (item.space == xmp_space::exif &&
            is_among(item.name, {"PixelXDimension", "PixelYDimension", "NativeDigest"})) ||
           item.is(xmp_space::note, "HasExtendedXMP");
  });
  remove_hidden_pictures(xmp, contents);
  xmp.update(packet);
  return orientation;
}

void settle_iptc(Bytes& iptc, Contents& contents) {
  // The shape of the picture, and its preview.
  std::optional<Bytes> kept =
      iptc_without(iptc, [](int field) { return field == 131 || (field >= 200 && field <= 202); });
  if (!kept) lose_metadata(contents.losses, "its damaged IPTC");
  iptc = std::move(kept).value_or(Bytes{});
}

/// Cameras that are set to Adobe RGB embed no profile, and say so only in EXIF.
bool says_adobe_rgb(const Exif& exif) {
  constexpr std::uint64_t not_srgb = 0xffff;
  return count_of(exif.photo, tag::colour_space) == not_srgb &&
         text_of(exif.interoperability, tag::interoperability_index) == "R03";
}

void settle_colour(Frame& frame, int colours, Contents& contents) {
  auto& [icc, points] = frame.colour;
  if (!icc.empty() && profile_channels(icc) != colours) {
    if (!is_srgb({icc})) lose_metadata(contents.losses, "its ICC profile, which is damaged or for other channels");
    icc.clear();
  }
  if (const auto tagged = code_points_in_profile(icc); !points && is_hdr({.code_points = tagged})) points = tagged;
  if (points) {
    if (!chromaticities_of(points->primaries)) points->primaries = CodePoints{}.primaries;
    if (!is_known_transfer(points->transfer)) points->transfer = transfer::srgb;
    if (!is_hdr(frame.colour)) icc.clear();  // It is there for readers that know no code points.
    if (*points == CodePoints{}) points.reset();
  } else if (icc.empty() && colours == 3 && says_adobe_rgb(frame.metadata.exif)) {
    icc = adobe_rgb_profile();
  }
}

}  // namespace

void settle(Frame& frame, int colours, Contents& contents) {
  Metadata& metadata = frame.metadata;
  unpack_blocks(frame, contents);
  drop_pointers(metadata.exif, contents);
  settle_resolution(metadata);
  settle_iptc(metadata.iptc, contents);
  remove_hidden_pictures(metadata, contents);
  settle_colour(frame, colours, contents);

  Fields& image = metadata.exif.image;
  const double in_xmp = settle_xmp(metadata.xmp, contents);
  for (const double stated : {1.0 * frame.orientation, number_of(image, tag::orientation), in_xmp, 1.0}) {
    if (!(stated >= 1 && stated <= 8)) continue;
    frame.orientation = static_cast<int>(stated);
    break;
  }
  if (image.contains(tag::orientation)) image[tag::orientation] = number_field(field_type::u16, {1});
}

void turn_upright(Frame& frame, Contents& contents) {
  const Size upright = oriented(frame.size, frame.orientation);
  move_metadata(frame.metadata, {frame.size, upright, turning_upright(frame.size, frame.orientation)}, contents.losses);
  frame.size = upright;
}

}  // namespace texflow::io
