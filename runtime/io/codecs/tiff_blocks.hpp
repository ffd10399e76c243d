// Reads a TIFF page's strips or tiles, of all samples or of one plane each, on every core.
#pragma once

#include <mutex>

#include "runtime/io/codecs/crew.hpp"
#include "runtime/io/codecs/tiff_deflate.hpp"
#include "runtime/io/codecs/tiff_grid.hpp"
#include "runtime/io/codecs/tiff_unpacking.hpp"

namespace texflow::io {

class TiffBlockReader {
 public:
  /// `file` must stay on its page. `select` puts another on the same.
  TiffBlockReader(const TiffFile& file, const MappedFile* mapped, const TiffSamples& samples,
                  std::function<void(const TiffFile&)> select, Contents& contents);

  /// All the rows, or from one multiple of `rows_at_once` to another or to the end. `places` are where the first
  /// samples of row `top` go; any others of a pixel are not read.
  void read(int top, int count, std::span<const SamplePlace> places);
  /// Reads to the end of any tall strip that was begun, since its checksum is there.
  void finish();

 private:
  /// A block, or some rows of a raw strip.
  struct Piece {
    std::uint32_t index;
    std::size_t plane;
    std::uint64_t left;
    std::uint64_t top;
    std::uint64_t rows;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;  ///< 0 for a hole.
  };
  /// What one thread needs.
  struct Hand {
    std::unique_ptr<TiffFile> own;
    Bytes packed;
    Bytes block;
    std::uint64_t next_row = 0;            ///< In tall strips.
    std::unique_ptr<Inflation> inflation;  ///< Of such a strip.
  };

  [[nodiscard]] std::unique_ptr<TiffFile> open_again(bool lists_blocks) const;
  Piece locate(std::size_t plane, std::uint64_t left, std::uint64_t top, std::uint64_t end);
  void locate_all();
  bool lists_block(std::uint32_t index);
  void read_pieces(std::span<const Piece> pieces);
  void read_piece(const Piece& piece, Hand& hand);
  void fetch(const Piece& piece, Hand& hand, std::span<std::uint8_t> to) const;
  void copy_packed(const Piece& piece, Hand& hand) const;
  void copy_from_file(std::uint64_t offset, std::span<std::uint8_t> to) const;
  void read_tall_strips(std::size_t plane, std::uint64_t end);
  void read_next_row(std::size_t plane, Hand& hand);
  void inflate_row(const Piece& strip, Hand& hand) const;
  void finish_strip(std::size_t plane, Hand& hand);
  [[nodiscard]] std::span<const SamplePlace> places_of(std::size_t plane) const;

  const TiffFile& file_;
  const MappedFile* mapped_;
  TiffSamples samples_;
  std::function<void(const TiffFile&)> select_;
  Contents& contents_;
  TiffGrid grid_;
  TiffUnpacker unpacker_;
  bool reverses_bits_;
  std::optional<TiffPrediction> deflated_;
  std::optional<std::size_t> listed_;
  bool located_all_ = false;

  std::span<const SamplePlace> places_;
  std::uint64_t top_ = 0;

  std::mutex mutex_;
  std::vector<Hand> idle_;
  std::map<std::size_t, Hand> by_plane_;
  Crew crew_;
};

}  // namespace texflow::io
