#include "runtime/io/meaning/hidden_pictures.hpp"

#include "runtime/io/containers/fields.hpp"
#include "runtime/io/containers/jpeg_labels.hpp"
#include "runtime/io/containers/jpeg_segments.hpp"

namespace texflow::io {
namespace {

/// Overwrites each JPEG with zeros, so that all around it stays where it was. Returns whether there was one.
bool blank_jpegs(Bytes& bytes) {
  bool any = false;
  int tries = 0;
  // Minolta and Sony spoil the first byte, so the search is for the next two.
  for (std::size_t at = as_text(bytes).find("\xd8\xff", 1); at < bytes.size();
       at = as_text(bytes).find("\xd8\xff", at + 1)) {
    const ByteSpan rest = ByteSpan(bytes).subspan(at - 1);
    const std::uint64_t marker = big_at(rest, 3, 1);
    const bool chained = marker >= 0xc0 && marker != 0xff && big_at(rest, 4 + big_at(rest, 4, 2), 1) == 0xff;
    if (!chained) continue;
    constexpr int most = 64;  // Each try may walk all the rest. After so many, that goes whole.
    const JpegParts parts = ++tries <= most ? split_jpeg(rest) : JpegParts{{{jpeg::scan}}, rest.size()};
    if (std::ranges::count(parts.segments, jpeg::scan, &JpegSegment::marker) == 0) continue;
    std::fill_n(&bytes[at - 1], parts.end, 0);
    any = true;
  }
  return any;
}

bool holds_other_picture(ByteSpan bytes) {
  return mentions(as_text(bytes), "\x89PNG\r\n") || mentions(as_text(bytes), "GIF89a") ||
         mentions(as_text(bytes), "WEBPVP8");
}

/// A JPEG, PNG, GIF, WebP, TIFF or BMP in Base64, alone or in a data address.
bool holds_encoded_picture(std::string_view text) {
  constexpr std::size_t smallest = 64;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.size() < smallest) return false;
  const auto starts = [&](std::string_view start) { return text.starts_with(start); };
  return mentions(text, "/9j/4") || mentions(text, "/9j/2") || mentions(text, "iVBORw0KGg") ||
         mentions(text, "data:image/") ||
         std::ranges::any_of(std::array{"/9j/", "R0lGOD", "UklGR", "SUkqA", "TU0AK"}, starts);
}

void attach_hidden(Contents& contents, std::string_view where) {
  attach(contents, Attachment::Kind::picture, fmt::format("a picture or a sound within its {}", where));
}

/// What describes something that lies after the picture, or is a picture.
bool is_about_attachment(const Xml::Item& item) {
  constexpr std::string_view google = "http://ns.google.com/photos/";
  if (item.space.starts_with(google)) {
    const std::string_view kind = item.space.substr(google.size());
    if (kind == "1.0/camera/") return item.name.starts_with("MicroVideo") || item.name.starts_with("MotionPhoto");
    return kind.starts_with("dd/") || is_among(kind, {"1.0/container/", "1.0/depthmap/", "1.0/image/", "1.0/audio/"});
  }
  return is_among(item.space, {"http://ns.adobe.com/hdr-gain-map/1.0/", "http://ns.apple.com/HDRGainMap/1.0/"});
}

}  // namespace

void remove_hidden_pictures(Metadata& metadata, Contents& contents) {
  // Returns whether it must go whole.
  const auto clean = [&](Bytes& bytes, std::string_view where) {
    if (blank_jpegs(bytes)) attach_preview(contents);
    const bool other = holds_other_picture(bytes) || holds_encoded_picture(as_text(bytes));
    if (other) attach_hidden(contents, where);
    return other;
  };
  const auto clean_all = [&](auto& list, std::string_view where, auto bytes_of) {
    for (auto entry = list.begin(); entry != list.end();)
      entry = clean(bytes_of(*entry), where) ? list.erase(entry) : std::next(entry);
  };
  Exif& exif = metadata.exif;
  for (Fields* fields : {&exif.image, &exif.photo, &exif.interoperability, &exif.gps}) {
    clean_all(*fields, "EXIF or tags", [](auto& field) -> Bytes& { return field.second.value; });
  }
  clean_all(metadata.resources, "Photoshop resources", [](Resource& resource) -> Bytes& { return resource.data; });
  clean_all(metadata.chunks, "chunks", [](auto& chunk) -> Bytes& { return chunk.second; });
  std::erase_if(metadata.texts, [&](const Text& text) {
    Bytes bytes = copy_of(as_bytes(text.value));
    const bool hides = blank_jpegs(bytes) || holds_other_picture(bytes) || holds_encoded_picture(text.value);
    if (hides) attach_hidden(contents, "text");
    return hides;
  });
}

void remove_hidden_pictures(Xml& xmp, Contents& contents) {
  const auto is_thumbnail = [](const Xml::Item& item) {
    return item.is(xmp_space::basic, "Thumbnails") || item.is(xmp_space::basic, "PageInfo");
  };
  if (xmp.remove_if(is_thumbnail)) attach_preview(contents);
  const auto is_picture = [](const Xml::Item& item) {
    return holds_encoded_picture(item.value()) || (item.name == "Data" && is_about_attachment(item));
  };
  if (xmp.remove_if(is_picture)) attach_hidden(contents, "XMP");
  xmp.remove_if(is_about_attachment);
}

}  // namespace texflow::io
