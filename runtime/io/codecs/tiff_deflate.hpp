// TIFF's Deflate blocks. libtiff stops at a block's last pixel, so it misses the checksum of one that damage has made
// too long.
#pragma once

#include <memory>

#include "runtime/io/codecs/tiff_file.hpp"

struct z_stream_s;

namespace texflow::io {

bool is_deflated(const TiffFile& file);

/// One block, a part at a time. Damage throws.
class Inflation {
 public:
  /// `packed` must outlive it.
  explicit Inflation(ByteSpan packed);
  ~Inflation();
  Inflation(const Inflation&) = delete;
  Inflation& operator=(const Inflation&) = delete;

  void read(std::span<std::uint8_t> to);
  /// Reads on to the checksum, past the rows with which some writers fill a block of `block_bytes`.
  void finish(std::uint64_t block_bytes);

 private:
  /// Returns how many bytes it gave, which are fewer only at the end.
  std::size_t read_some(std::span<std::uint8_t> to);

  std::unique_ptr<z_stream_s> stream_;
  ByteSpan rest_;
  bool ended_ = false;
};

/// The same for a whole block, and faster.
void inflate_block(ByteSpan packed, std::span<std::uint8_t> to, std::uint64_t block_bytes);

/// Throws if a Deflate block of the current page is damaged. It is for the pages that libtiff reads by itself.
void check_deflated_blocks(const TiffFile& file);

/// What the writer of a page did to its rows before it compressed them.
class TiffPrediction {
 public:
  /// A block has so many samples for a pixel.
  TiffPrediction(const TiffFile& file, std::size_t per_pixel);

  /// Leaves the samples of whole rows, in the host's byte order.
  void undo(std::span<std::uint8_t> rows, std::size_t pitch) const;

 private:
  void undo_for_floats(std::span<std::uint8_t> row, Bytes& planes) const;

  int predictor_;
  std::size_t width_;  // Of a sample, or 0 if that is not whole bytes.
  std::size_t per_pixel_;
  bool swapped_;
};

/// Reverses the bytes of each sample of this width.
void swap_samples(std::span<std::uint8_t> samples, std::size_t width);

}  // namespace texflow::io
