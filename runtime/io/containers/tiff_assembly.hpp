// Puts a TIFF file together: its blocks as they come, then all its directories, and last its header.
#pragma once

#include "runtime/io/containers/directories.hpp"

namespace texflow::io {

/// A page, or a reduced copy of it.
struct TiffLevel {
  Size size;
  Size block;
  bool tiled = false;
  std::vector<double> offsets{};
  std::vector<double> counts{};
};

class TiffAssembly {
 public:
  /// The sink must outlive it.
  TiffAssembly(const Contents& contents, const ByteSink& sink);

  [[nodiscard]] std::endian order() const { return order_; }
  /// Returns its offset.
  std::uint64_t add_block(ByteSpan block);
  /// `samples` are the fields that say how its pixels are stored, but for what the levels say.
  void add_page(const Frame& frame, Fields samples, std::vector<TiffLevel> levels);
  /// It is a BigTIFF only if it must be.
  void finish();

 private:
  struct Page {
    Exif tags;
    Fields samples;
    std::vector<TiffLevel> levels;
  };
  [[nodiscard]] DirectoryWriter directories(bool big) const;

  const ByteSink& sink_;
  Exif first_;
  std::endian order_;
  std::uint64_t size_ = 0;
  std::vector<Page> pages_;
};

}  // namespace texflow::io
