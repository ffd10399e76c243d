// Image files in memory. Any thread may call these functions. Errors name the cause but not the file: `file` for
// damage, `unsupported` for a missing codec or feature, and `limit` for too many pixels.
#pragma once

#include <functional>
#include <texflow/io/contents.hpp>
#include <texflow/io/edit.hpp>

namespace texflow::io {

/// How `probe` and `decode` read.
struct DecodeOptions {
  /// Of all the frames that are read, together; each four bands count as a frame. Checked before pixels are allocated.
  std::uint64_t max_pixels = 1'000'000'000;
  /// If set, a JPEG may be decoded at 1/2, 1/4 or 1/8 of its size, but no smaller than this, upright.
  Size at_least;
  bool first_frame = false;  ///< Reads no other. They are then a loss.
  /// For labels: a palette image gives its indices, few bits are not stretched, and 32 or 64 bits are all kept. See
  /// `Frame::exact`. The frames of an animation are composed, and so always colours.
  bool exact = false;
  bool srgb = false;  ///< Applies `convert_to_srgb`.
  /// If set, gives the memory of each `Frame::image`: pinned memory, for example. It is called once for each frame.
  std::function<Image(Size, Format)> allocate;
  /// If the bytes are this file's, a TIFF, PNG or JPEG gives back their memory as they are read.
  const MappedFile* mapped = nullptr;
};

/// What `decode` will give, without the pixels, of which it reads and allocates none. Decoding may add losses and
/// warnings that only the pixels show. Of the options, `max_pixels`, `first_frame` and `exact` count.
TEXFLOW_API Contents probe(ByteSpan file, const DecodeOptions& options = {});
/// The format is told by the content. Missing or damaged pixels throw.
TEXFLOW_API Contents decode(ByteSpan file, const DecodeOptions& options = {});

/// Throws a `limit` error if the size has more pixels.
TEXFLOW_API void check_pixel_count(Size size, std::uint64_t max_pixels);

/// Of the chroma in JPEG and AVIF. `automatic` is 4:4:4 above quality 90, else 4:2:0.
enum class Subsampling : std::uint8_t { automatic, s444, s422, s420 };

/// Of a TIFF. `automatic` is Deflate, or Group 4 for what came as a fax. `jpeg` takes plain 8-bit grey or RGB.
enum class Compression : std::uint8_t { automatic, none, deflate, lzw, zstd, jpeg };

/// Red, green and blue.
using Colour = std::array<std::uint8_t, 3>;

/// How `encode` writes.
struct EncodeOptions {
  FileFormat format = FileFormat::png;
  int quality = 90;  ///< 1 to 100, for JPEG, and lossy WebP and AVIF.
  Subsampling subsampling = Subsampling::automatic;
  bool lossless = false;                ///< For WebP and AVIF. PNG and TIFF always are; JPEG refuses it.
  Colour background = {255, 255, 255};  ///< Under transparent pixels, for JPEG.
  /// These three are for TIFF, whose strips or tiles are compressed on every core.
  Compression compression = Compression::automatic;
  int tile = 0;  ///< The side of its tiles: a multiple of 16, up to 4096. With 0, it has strips.
  /// Adds copies of half the size, and half of that, until one tile holds them. Tiles are then 256 by default.
  bool pyramid = false;
  /// Alpha is a channel like any other: it weighs nothing in a pyramid, and lossy WebP keeps the colours under a 0.
  bool alpha_is_data = false;
};

/// A whole file.
struct Encoded {
  Bytes bytes;
  /// All that the source had and this file lacks: the contents' losses, their attachments, and what the format could
  /// not hold. Replace an original only if it is empty. Lossy compression itself is not on it.
  std::vector<Loss> losses;
};

/// Writes every frame with its colour and metadata. Each frame's `image` decides its size and format; if the size is
/// not `Frame::size` and `follow` was not told how, what describes geometry is removed and listed. Colours keep their
/// label, or are converted: HDR is tone-mapped for a format without it. Values that the format cannot hold are clipped
/// and listed. Throws as `check_encodable` does, and if clipping would leave a flat picture.
TEXFLOW_API Encoded encode(const Contents& contents, const EncodeOptions& options);

/// Throws if `encode` would refuse the options, the frames, the bands, exact samples or a size. Returns the losses that
/// are known without pixels, so it takes what `probe` gave, with each frame's `size` and `format` as they will be.
TEXFLOW_API std::vector<Loss> check_encodable(const Contents& contents, const EncodeOptions& options);

/// Whether the format holds all the frames: an animation goes into PNG, WebP, AVIF or TIFF, and pages into TIFF.
TEXFLOW_API bool holds_frames(FileFormat format, const Contents& contents);

/// The nearest to `pixels` that the file format holds.
TEXFLOW_API Format stored_format(FileFormat file_format, Format pixels);

/// For a caller with no wish. JPEG, PNG, TIFF and WebP stay as they are. Of the rest, an animation becomes WebP; pages
/// and floats, TIFF; what is lossy and opaque, JPEG; and all else PNG. AVIF is slow to write, and never chosen.
TEXFLOW_API FileFormat default_format(const Contents& contents);

/// The JPEG with less metadata, and its compressed data as it is. It keeps its orientation and its colour profile,
/// without which it would look different. Throws if it is damaged. Further frames are a loss.
TEXFLOW_API Encoded strip_jpeg(ByteSpan file, Strip what);

}  // namespace texflow::io
