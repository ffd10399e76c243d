// Image files. Link `texflow::io`. Any thread may call these functions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <texflow/image.hpp>

namespace texflow {

/// How `load` reads.
struct LoadOptions {
  /// A larger image is refused before its pixels are allocated.
  std::uint64_t max_pixels = 1'000'000'000;
  /// Converts from the file's colour space, since an `Image` carries none. Off, the samples are the file's own.
  bool srgb = true;
};

/// How `save` writes. The pixels are promised, within a lossy format's error; the file's bytes are not.
struct SaveOptions {
  int quality = 90;       ///< 1 to 100, for JPEG, and lossy WebP and AVIF.
  bool lossless = false;  ///< For WebP and AVIF. PNG and TIFF always are; JPEG refuses it.
};

/// Reads the first frame of a file, whose format is told by its content, upright. The channels are grey, grey and
/// alpha, RGB or RGBA; alpha is not premultiplied. The depth is the file's. A damaged file throws.
/// `io::decode` (<texflow/io/codecs.hpp>) gives every frame and band, and the metadata.
TEXFLOW_API Image load(const std::filesystem::path& path, const LoadOptions& options = {});

/// Writes JPEG, PNG, TIFF, WebP or AVIF, as the extension says, whole or not at all, replacing any file there. The
/// image is reduced to what the format holds: for JPEG, 8 bits, flattened onto white. Only TIFF takes `s32`.
TEXFLOW_API void save(const std::filesystem::path& path, const Image& image, const SaveOptions& options = {});

}  // namespace texflow
