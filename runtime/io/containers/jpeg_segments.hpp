// A JPEG file's segments, and what follows its end.
#pragma once

#include "runtime/io/containers/account.hpp"
#include "runtime/io/containers/trail.hpp"

namespace texflow::io {

struct JpegSegment {
  int marker = 0;  ///< The byte after 0xff.
  ByteSpan data;   ///< After the length.
  ByteSpan whole;  ///< From the marker. A scan's takes in its compressed data.
};

struct JpegParts {
  std::vector<JpegSegment> segments;  ///< Between the start and the end markers.
  std::size_t end = 0;                ///< After the end marker, or where the file stops without one.
};

/// Of the JPEG that `bytes` start with. It judges nothing: the decoder does.
JpegParts split_jpeg(ByteSpan bytes, Trail trail = Trail());

/// Gives the frame the metadata of a JPEG that lies within `file`, and accounts for every other segment.
void read_jpeg_metadata(const JpegParts& parts, ByteSpan file, Frame& frame, Contents& contents);

/// Accounts for what follows the file's first JPEG, and returns the further views of a stereo or multi-angle picture.
std::vector<ByteSpan> read_jpeg_trailer(const JpegParts& parts, ByteSpan file, Contents& contents);

/// The JPEG's tables and compressed data as they are, with the frame's profile and metadata in place of its own.
Bytes with_jpeg_metadata(ByteSpan jpeg, const Frame& frame, Losses& losses);

}  // namespace texflow::io
