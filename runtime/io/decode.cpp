#include "runtime/io/decode.hpp"

#include "runtime/core/numbers.hpp"
#include "runtime/io/byte_order.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/metadata/exif.hpp"
#include "runtime/io/metadata/iptc.hpp"

namespace texflow::io {
namespace {

std::unique_ptr<Reader> open_reader(ByteSpan file) {
  if (file.empty()) fail(ErrorKind::file, "the file is empty");
  const std::optional<FileFormat> format = detect_format(file);
  if (!format) fail(ErrorKind::file, "the content is not an image in any format that texflow reads");
  if (is_camera_raw(file)) fail(ErrorKind::unsupported, "camera RAW is not read; develop it first");
  std::unique_ptr<Reader> reader = available_codec(*format).open(file);
  reader->header.file_format = *format;
  return reader;
}

/// From the file as stored to what the caller gets.
Header upright_header(Reader& reader) {
  Metadata& stored = reader.header.metadata;
  if (has_text(stored.exif, 0, jpeg_exif_label)) {  // Some writers copy it into other formats.
    stored.exif.erase(stored.exif.begin(), stored.exif.begin() + std::ssize(jpeg_exif_label));
  }
  if (stored.icc.empty() && reader.header.format == Format::u8x3 && !reader.header.cmyk && says_adobe_rgb(stored)) {
    stored.icc = adobe_rgb_profile();
  }
  if (!stored.icc.empty() &&
      profile_channels(stored.icc) != (reader.header.cmyk ? 4 : colour_channels(reader.header.format))) {
    reader.warnings.emplace_back(dropped_profile_warning);
    stored.icc.clear();
  }
  Header header = reader.header;
  header.orientation = reader.orientation.value_or(take_orientation(header.metadata));
  header.size = oriented(header.size, header.orientation);
  if (header.metadata.xmp.empty() && !stored.xmp.empty()) {
    reader.warnings.emplace_back("its XMP is damaged, and is dropped");
  }
  if (!iptc_without(stored.iptc, [](int /*field*/) { return false; })) {
    reader.warnings.emplace_back("its IPTC is damaged, and is dropped");
  }
  if (says_motion_photo(stored)) header.uncarried = "its video";
  if (!stored.exif.empty() && !parse_exif(stored.exif)) {
    reader.warnings.emplace_back("its EXIF is damaged, and is dropped");
  }
  if (header.frames > 1) {
    reader.warnings.push_back(fmt::format("only the first of its {} {} is read", header.frames,
                                          header.file_format == FileFormat::tiff ? "pages" : "frames"));
  }
  if (header.cmyk) declare_srgb(header.metadata);
  header.warnings = reader.warnings;
  return header;
}

}  // namespace

void check_pixel_count(Size size, std::uint64_t max_pixels) {
  if (pixel_count(size) > max_pixels) {
    fail(ErrorKind::limit, "{} is {} pixels, beyond the limit of {}", to_string(size), pixel_count(size), max_pixels);
  }
}

Header probe(ByteSpan file) { return upright_header(*open_reader(file)); }

Decoded decode(ByteSpan file, const DecodeOptions& options) {
  const std::unique_ptr<Reader> reader = open_reader(file);
  Decoded decoded{.header = upright_header(*reader)};
  Header& header = decoded.header;
  check_pixel_count(header.size, options.max_pixels);

  DecodeOptions as_stored = options;
  as_stored.at_least = options.labels ? Size{} : oriented(options.at_least, header.orientation);
  reader->read(as_stored, decoded);
  decoded.warnings = std::move(reader->warnings);

  if (header.cmyk) {
    const Bytes& icc = reader->header.metadata.icc;
    if (icc.empty()) decoded.warnings.emplace_back("it is CMYK without a profile, so its colours are approximate");
    decoded.image = cmyk_to_srgb(decoded.image, icc);
  }
  if (options.srgb && !options.labels) convert_to_srgb(decoded.image, header.metadata);
  decoded.image = orient(decoded.image, header.orientation);
  return decoded;
}

}  // namespace texflow::io
