// From the rows of a TIFF's blocks to the samples of images.
#pragma once

#include <atomic>
#include <texflow/io/contents.hpp>

#include "runtime/io/codecs/tiff_file.hpp"

namespace texflow::io {

struct TiffSamples {
  StoredSamples stored;
  Depth depth;  ///< Of the places. Samples become `s16` or `f32` by value; else their bits are copied.
  int bytes;    ///< Of a sample in its place.
  std::optional<double> no_data;  ///< For the blocks that a sparse file leaves out.
  std::uint64_t shift;            ///< As `TiffPage::shift`.
};

/// Several threads may use it at once.
class TiffUnpacker {
 public:
  /// `per_pixel` counts the samples of a pixel in a block.
  TiffUnpacker(const TiffSamples& samples, std::size_t per_pixel);

  [[nodiscard]] std::size_t per_pixel() const { return per_pixel_; }
  [[nodiscard]] bool is_copied_as_it_is(std::span<const SamplePlace> places) const;
  /// Puts `count` pixels in their places, from pixel `first` of those on.
  void copy_row(const std::uint8_t* from, std::size_t count, std::span<const SamplePlace> places, std::size_t first);
  /// Whether a sample has lost digits so far.
  [[nodiscard]] bool has_rounded() const { return rounded_; }

 private:
  void convert(const std::uint8_t* from, std::size_t count, SamplePlace to);

  TiffSamples samples_;
  std::size_t per_pixel_;
  bool converts_;
  std::atomic<bool> rounded_ = false;
};

}  // namespace texflow::io
