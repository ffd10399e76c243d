// Reads a TIFF page's strips or tiles, of all samples or of one plane each.
#pragma once

#include "runtime/io/codecs/tiff_file.hpp"

namespace texflow::io {

struct TiffBlocks {
  std::span<const SamplePlace> places;  ///< For the first samples of a pixel. Any others are not read.
  Size size;
  StoredSamples stored;
  Depth depth;  ///< Of the places. Samples become `s16` or `f32` by value; else their bits are copied.
  int bytes;    ///< Of a sample in its place.
  std::optional<double> no_data;  ///< For the blocks that a sparse file leaves out.
  std::uint64_t shift;            ///< As `TiffPage::shift`.
};

/// Of libtiff's current page. `bytes` are the whole file.
void read_tiff_blocks(const TiffFile& file, ByteSpan bytes, const TiffBlocks& blocks, Contents& contents);

}  // namespace texflow::io
