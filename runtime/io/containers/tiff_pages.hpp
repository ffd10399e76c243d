// The pages of a TIFF file, and all else that its directories lead to.
#pragma once

#include "runtime/io/containers/directories.hpp"

namespace texflow::io {

struct TiffPage {
  std::uint64_t directory = 0;  ///< Its offset.
  /// ImageJ and tifffile may give a stack one directory. A later slice lies this many bytes after the first.
  std::uint64_t shift = 0;
  Exif exif;
};

/// Accounts for previews, masks, layers and the bytes that nothing refers to.
std::vector<TiffPage> read_tiff_pages(ByteSpan file, Contents& contents);

}  // namespace texflow::io
