// Reading images from whole files in memory. Thread-safe. Errors are `Error`s that name the cause but not the file:
// `file` for damage, `unsupported` for a missing codec or feature, `limit` for too many pixels.
#pragma once

#include <array>
#include <texflow/io.hpp>

#include "runtime/io/formats.hpp"
#include "runtime/io/metadata.hpp"

namespace texflow::io {

/// Red, green, blue and alpha for each index.
using Palette = std::vector<std::array<std::uint8_t, 4>>;

/// What `decode` will give, with default options.
struct Header {
  FileFormat file_format = FileFormat::jpeg;
  Size size;                     ///< Upright.
  Format format = Format::u8x3;  ///< Grey, grey and alpha, RGB or RGBA; `u8`, `u16`, `f32`, or from TIFF `s16`.
  int orientation = 1;           ///< Of the stored pixels, as in EXIF.
  int frames = 1;                ///< Or pages. Only the first is decoded.
  bool lossy = false;
  bool cmyk = false;                  ///< Stored as CMYK, and decoded to sRGB.
  bool reduced = false;               ///< It has channels, bits or colours that are not decoded.
  std::string_view uncarried;         ///< What else it holds that no output gets, such as "its video".
  Metadata metadata;                  ///< Of the decoded pixels: the orientation is reset, and a CMYK profile is gone.
  std::vector<std::string> warnings;  ///< Such as dropped frames.

  [[nodiscard]] bool has_alpha() const { return channels_of(format) % 2 == 0; }
};

struct DecodeOptions {
  std::uint64_t max_pixels = LoadOptions{}.max_pixels;
  /// If set, a JPEG may be decoded at 1/2, 1/4 or 1/8 of its size, but no smaller than this, upright.
  Size at_least;
  /// For label images: a palette image gives its indices and `palette`, and grey of under 8 bits is not stretched.
  bool labels = false;
  bool srgb = false;  ///< Applies `convert_to_srgb`.
};

struct Decoded {
  Image image;
  Header header;   ///< Its size is the full one, even if `image` was shrunk.
  int shrink = 1;  ///< 1, 2, 4 or 8. Each side was divided by this and rounded up.
  Palette palette;
  std::vector<std::string> warnings;  ///< The header's, and those met among the pixels.
};

/// Reads no pixels and allocates none.
Header probe(ByteSpan file);
Decoded decode(ByteSpan file, const DecodeOptions& options = {});

/// Throws a `limit` error if the size has more pixels.
void check_pixel_count(Size size, std::uint64_t max_pixels);

}  // namespace texflow::io
