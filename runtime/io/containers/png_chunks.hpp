// A PNG file's chunks, animated or not. libpng sees only the pixels: it knows no animation, and hides what it drops.
#pragma once

#include <texflow/types.hpp>

#include "runtime/io/containers/account.hpp"
#include "runtime/io/containers/trail.hpp"

namespace texflow::io {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

struct PngChunk {
  std::string_view type;
  ByteSpan data;
  ByteSpan whole;  ///< With its length, type and checksum.
  [[nodiscard]] bool has_right_checksum(Trail trail = Trail()) const;
};

/// Up to and with `IEND`, or as many as are whole.
std::vector<PngChunk> split_png(ByteSpan file, Trail trail = Trail());

/// Gives the frame its colour space and metadata, and accounts for every other chunk and for what follows the last.
void read_png_metadata(const std::vector<PngChunk>& chunks, ByteSpan file, Frame& frame, Contents& contents);

/// A PNG without metadata, and where it goes on an animation's canvas.
struct PngPiece {
  Bytes png;
  Rect area;
};
/// The chunks that go after the header.
void append_png_metadata(Bytes& file, const Frame& frame, Losses& losses);
/// An animation, from a piece for each frame.
Bytes assemble_png(const std::vector<PngPiece>& pieces, const Contents& contents, Losses& losses);

inline constexpr std::string_view png_xmp_key = "XML:com.adobe.xmp";
/// How ImageMagick and ExifTool keep blocks in text: the key goes on with the block's kind, and the text is
/// hexadecimal.
inline constexpr std::string_view png_raw_key = "Raw profile type ";

}  // namespace texflow::io
