#pragma once

#include "runtime/io/codecs/tiff_file.hpp"

namespace texflow::io {

/// How a page is cut up.
struct TiffGrid {
  /// Of libtiff's current page.
  explicit TiffGrid(const TiffFile& file);

  /// Whether its strips are too tall to hold, and so are better read row by row.
  [[nodiscard]] bool has_tall_strips() const;
  [[nodiscard]] std::size_t threads() const;
  /// Whole rows of blocks, with some for each thread.
  [[nodiscard]] int rows_at_once() const;

  std::uint64_t width;
  std::uint64_t height;
  bool tiled;
  int compression;
  bool raw;  ///< Strips without compression, whose rows lie in the file as they are.
  std::uint64_t block_width;
  std::uint64_t block_height;
  std::uint64_t pitch;
  std::uint64_t block_bytes;
  std::uint64_t planes;
};

}  // namespace texflow::io
