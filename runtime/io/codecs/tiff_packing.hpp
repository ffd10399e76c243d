// Compresses a frame's strips or tiles. Each is a small TIFF of its own to libtiff, so any thread may make one.
#pragma once

#include "runtime/io/codecs/tiff_file.hpp"
#include "runtime/io/containers/fields.hpp"

namespace texflow::io {

class TiffPacker {
 public:
  /// The frame has been fitted, and must outlive it. `alone` means that it is the only page.
  TiffPacker(const Frame& frame, const EncodeOptions& options, std::endian order, bool alone);

  /// Each has blocks of its own.
  [[nodiscard]] std::size_t planes() const { return planar_ ? samples_ : 1; }
  /// Of a row of so many pixels in one plane.
  [[nodiscard]] std::size_t pitch(int width) const;
  [[nodiscard]] bool holds_whole_numbers() const { return written_.kind != StoredSamples::Kind::floating; }
  /// What a directory says of the samples and their compression.
  [[nodiscard]] Fields fields() const;

  [[nodiscard]] std::vector<SamplePlace> places_in(const Planes& rows) const;
  /// One plane of `area` of images of this width, padded to `block`.
  [[nodiscard]] Bytes pack(std::span<const SamplePlace> places, int width, std::size_t plane, Rect area,
                           Size block) const;

 private:
  void describe(TIFF* tiff, Size size, bool one_plane) const;
  void describe_colours(TIFF* tiff) const;
  void choose_compression(const TiffFile& file) const;
  void fill_row(std::span<const SamplePlace> places, std::size_t first, std::size_t count, std::byte* row) const;

  const Frame& frame_;
  const EncodeOptions& options_;
  std::endian order_;
  bool alone_;
  std::size_t samples_;
  StoredSamples held_;  // In the frame's images.
  StoredSamples written_;
  bool planar_;
};

}  // namespace texflow::io
