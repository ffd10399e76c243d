// Making whole files in memory. Thread-safe.
#pragma once

#include "runtime/io/decode.hpp"
#include "runtime/io/pixels.hpp"

namespace texflow::io {

/// Of JPEG's chroma. `automatic` is 4:4:4 above quality 90, else 4:2:0.
enum class Subsampling : std::uint8_t { automatic, s444, s422, s420 };

struct EncodeOptions {
  FileFormat format = FileFormat::png;
  int quality = SaveOptions{}.quality;
  Subsampling subsampling = Subsampling::automatic;
  bool lossless = false;                ///< For WebP. PNG and TIFF always are; JPEG refuses it.
  Colour background = {255, 255, 255};  ///< Under transparent pixels, for JPEG.
  /// The samples are labels, and a format that would change them (anything but PNG and TIFF) is refused.
  bool labels = false;
  Palette palette;  ///< With `labels`: the `u8x1` pixels are indices into this.
};

struct Encoded {
  Bytes bytes;
  std::vector<std::string> warnings;  ///< Such as metadata too large for the format.
};

/// Takes any pixel format, and reduces it to `stored_format`.
Encoded encode(const Image& image, const EncodeOptions& options, const Metadata& metadata = {});

/// `options.subsampling`, with `automatic` decided.
Subsampling chosen_subsampling(const EncodeOptions& options);

/// The nearest to `pixels` that the file format holds.
Format stored_format(FileFormat file_format, Format pixels);

/// The input's own format if we write it; else TIFF for floats, JPEG if it is lossy and opaque, and PNG otherwise.
FileFormat default_output_format(const Header& input);

}  // namespace texflow::io
