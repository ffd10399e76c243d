#include "runtime/io/encode.hpp"

#include <algorithm>

#include "runtime/core/limits.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/codec.hpp"

namespace texflow::io {
namespace {

void check_labels(const Image& image, const EncodeOptions& options) {
  const bool exact_format = options.format == FileFormat::png || options.format == FileFormat::tiff;
  require(exact_format && stored_format(options.format, image.format()) == image.format(),
          "{} would change {} labels; write them as {}", name_of(options.format), to_string(image.format()),
          stored_format(FileFormat::png, image.format()) == image.format() ? "PNG or TIFF" : "TIFF");
  require(options.palette.empty() || (image.format() == Format::u8x1 && options.palette.size() <= 256),
          "a palette needs u8x1 indices and at most 256 colours");
}

/// Padding may have brought an index that has no colour, which readers would refuse.
void cover_indices(const Image& indices, Palette& palette) {
  const auto* first = indices.row<std::uint8_t>(0);
  const std::size_t needed = *std::max_element(first, first + indices.byte_count()) + std::size_t{1};
  if (palette.size() < needed) palette.resize(needed, {0, 0, 0, 255});
}

}  // namespace

void check_encodable(Size size, const EncodeOptions& options) {
  const std::string_view name = name_of(options.format);
  if (!is_writable(options.format)) {
    fail(ErrorKind::unsupported, "{} is only read; write JPEG, PNG, TIFF or WebP", name);
  }
  require(options.quality >= 1 && options.quality <= 100, "quality must be 1 to 100, not {}", options.quality);
  require(!options.lossless || options.format != FileFormat::jpeg, "JPEG cannot be lossless; write PNG, TIFF or WebP");
  const int longest = options.format == FileFormat::jpeg   ? 65500
                      : options.format == FileFormat::webp ? 16383
                                                           : limits::side;
  if (std::max(size.width, size.height) > longest) {
    fail(ErrorKind::limit, "{} is beyond {}'s limit of {} pixels a side", to_string(size), name, longest);
  }
}

Subsampling chosen_subsampling(const EncodeOptions& options) {
  if (options.subsampling != Subsampling::automatic) return options.subsampling;
  return options.quality > 90 ? Subsampling::s444 : Subsampling::s420;
}

Format stored_format(FileFormat file_format, Format pixels) {
  const Depth depth = depth_of(pixels);
  const int channels = channels_of(pixels);
  switch (file_format) {
    case FileFormat::jpeg: return make_format(Depth::u8, colour_channels(pixels));
    case FileFormat::webp: return channels % 2 == 0 ? Format::u8x4 : Format::u8x3;
    case FileFormat::tiff: return make_format(is_float(depth) ? Depth::f32 : depth, channels);
    default: return make_format(depth == Depth::u8 ? Depth::u8 : Depth::u16, channels);
  }
}

FileFormat default_output_format(const Header& input) {
  if (is_writable(input.file_format)) return input.file_format;
  if (is_float(depth_of(input.format))) return FileFormat::tiff;
  return input.lossy && !input.has_alpha() ? FileFormat::jpeg : FileFormat::png;
}

Encoded encode(const Image& image, const EncodeOptions& options, const Metadata& metadata) {
  require(!image.empty(), "the image is empty");
  check_encodable(image.size(), options);
  const Codec& codec = available_codec(options.format);
  Metadata written = metadata;
  set_dimensions(written, image.size());

  EncodeOptions settled = options;
  if (options.labels) {
    check_labels(image, options);
    if (!settled.palette.empty()) cover_indices(image, settled.palette);
    written.icc.clear();
    return codec.write(image, settled, written);
  }
  settled.palette.clear();

  Format format = stored_format(options.format, image.format());
  const auto [red, green, blue] = options.background;
  const bool flattens_grey = format == Format::u8x1 && channels_of(image.format()) == 2;
  if (flattens_grey && (red != green || red != blue)) format = Format::u8x3;

  Image source = image;
  if (colour_channels(format) != colour_channels(image.format()) && !written.icc.empty()) {
    source = image.clone();  // A grey profile cannot go with RGB pixels.
    convert_to_srgb(source, written);
  }
  Encoded encoded = codec.write(adapt(source, format, options.background), settled, written);
  // Programs that write XMP copy IPTC's fields into it.
  const bool holds_iptc = options.format == FileFormat::jpeg || options.format == FileFormat::tiff;
  if (!holds_iptc && !written.iptc.empty() && written.xmp.empty()) {
    encoded.warnings.push_back(fmt::format("IPTC is not written to {}, and is dropped", codec.name));
  }
  return encoded;
}

}  // namespace texflow::io
