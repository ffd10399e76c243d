#include "runtime/io/codecs/tiff_blocks.hpp"

#include <cstring>
#include <utility>

#include "runtime/core/numbers.hpp"
#include "runtime/io/containers/directories.hpp"
#include "runtime/io/meaning/exact.hpp"

namespace texflow::io {

TiffBlockReader::TiffBlockReader(const TiffFile& file, const MappedFile* mapped, const TiffSamples& samples,
                                 std::function<void(const TiffFile&)> select, Contents& contents)
    : file_(file),
      mapped_(mapped),
      samples_(samples),
      select_(std::move(select)),
      contents_(contents),
      grid_(file),
      unpacker_(samples, samples.stored.planar ? 1 : file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      reverses_bits_(file.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB),
      crew_(grid_.threads()) {
  if (is_deflated(file)) deflated_.emplace(file, unpacker_.per_pixel());
}

void TiffBlockReader::read(int top, int count, std::span<const SamplePlace> places) {
  // A tile's size is a claim of its own, which the limit on pixels does not cover.
  const std::uint64_t page_bytes = grid_.width * grid_.height * places.size() * samples_.bytes;
  file_.check(grid_.block_width > 0 && grid_.block_height > 0 &&
              grid_.block_bytes <= std::max<std::uint64_t>(16 * page_bytes, 64 << 20) &&
              grid_.pitch >=
                  divide_up<std::uint64_t>(grid_.block_width * unpacker_.per_pixel() * samples_.stored.bits, 8) &&
              grid_.block_bytes / grid_.pitch >= grid_.block_height);
  places_ = places;
  top_ = top;
  const std::uint64_t end = top_ + count;
  if (!located_all_ && end - top_ < grid_.height) locate_all();
  constexpr std::size_t most_listed = 4096;
  std::vector<Piece> pieces;
  for (std::size_t plane = 0; plane < (samples_.stored.planar ? places.size() : 1); ++plane) {
    if (grid_.has_tall_strips() && end - top_ < grid_.height) {
      read_tall_strips(plane, end);
      continue;
    }
    for (std::uint64_t y = top_; y < end; y += pieces.back().rows) {
      for (std::uint64_t left = 0; left < grid_.width; left += grid_.block_width) {
        if (pieces.size() == most_listed) read_pieces(std::exchange(pieces, {}));
        pieces.push_back(locate(plane, left, y, end));
      }
    }
  }
  read_pieces(pieces);
  if (unpacker_.has_rounded()) {
    lose(contents_.losses, Loss::Kind::content,
         fmt::format("the last digits of its {}-bit samples, which become 32-bit floats", samples_.stored.bits));
  }
}

std::unique_ptr<TiffFile> TiffBlockReader::open_again(bool lists_blocks) const {
  auto file = std::make_unique<TiffFile>(file_.content(), lists_blocks);
  select_(*file);
  return file;
}

TiffBlockReader::Piece TiffBlockReader::locate(std::size_t plane, std::uint64_t left, std::uint64_t top,
                                               std::uint64_t end) {
  TIFF* tiff = file_.get();
  const std::uint64_t above = top % grid_.block_height;
  Piece piece{grid_.tiled ? TIFFComputeTile(tiff, left, top, 0, plane) : TIFFComputeStrip(tiff, top, plane), plane,
              left, top, std::min(grid_.block_height - above, end - top)};
  if (grid_.raw) piece.rows = std::min(piece.rows, divide_up<std::uint64_t>(1 << 20, grid_.pitch));
  int unlisted = 0;
  const std::uint64_t offset = TIFFGetStrileOffsetWithErr(tiff, piece.index, &unlisted);
  const std::uint64_t bytes = TIFFGetStrileByteCount(tiff, piece.index);
  if (unlisted == 0 && offset == 0 && bytes == 0 && lists_block(piece.index)) {
    note_quirk(contents_, "it is sparse: its missing parts are read as its no-data value, or 0");
    return piece;
  }
  if (unlisted != 0 || bytes == 0 || offset > file_.content().size()) fail_truncated(FileFormat::tiff);
  if (grid_.raw) {
    if (bytes < (above + piece.rows) * grid_.pitch) fail_damaged(FileFormat::tiff, "a strip is too short");
    piece.offset = offset + samples_.shift + above * grid_.pitch;
    piece.bytes = piece.rows * grid_.pitch;
  } else {
    piece.offset = offset;
    piece.bytes = std::min(bytes, std::max<std::uint64_t>(10 * grid_.block_bytes + 4096, 1 << 20));  // As libtiff does.
  }
  if (!holds(file_.content(), piece.offset, piece.bytes)) fail_truncated(FileFormat::tiff);
  return piece;
}

// So a truncated file fails before any work, and even if only its first rows are wanted.
void TiffBlockReader::locate_all() {
  for (std::size_t plane = 0; plane < (samples_.stored.planar ? places_.size() : 1); ++plane) {
    for (std::uint64_t y = 0, rows = 0; y < grid_.height; y += rows) {
      for (std::uint64_t left = 0; left < grid_.width; left += grid_.block_width)
        rows = locate(plane, left, y, grid_.height).rows;
    }
  }
  located_all_ = true;
}

// libtiff fills a list of blocks that is too short with zeros, and those are missing pixels.
bool TiffBlockReader::lists_block(std::uint32_t index) {
  if (!listed_) {
    DirectoryReader reader(file_.content());
    listed_ = numbers_of(reader.read(TIFFCurrentDirOffset(file_.get())).fields,
                         grid_.tiled ? tag::tile_offsets : tag::strip_offsets)
                  .size();
  }
  return index < *listed_;
}

void TiffBlockReader::read_pieces(std::span<const Piece> pieces) {
  crew_.run(pieces.size(), [&](std::size_t i) {
    Hand hand;
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
      hand = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!hand.own && crew_.size() > 1 && !grid_.raw && !deflated_) hand.own = open_again(false);
    read_piece(pieces[i], hand);
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(hand));
  });
}

void TiffBlockReader::read_piece(const Piece& piece, Hand& hand) {
  const std::size_t bytes = grid_.tiled ? grid_.block_bytes : piece.rows * grid_.pitch;
  const std::size_t first = (piece.top - top_) * grid_.width + piece.left;
  const std::span<const SamplePlace> places = places_of(piece.plane);
  if (!grid_.tiled && unpacker_.is_copied_as_it_is(places) && grid_.pitch == grid_.width * places[0].step) {
    return fetch(piece, hand, {reinterpret_cast<std::uint8_t*>(places[0].first) + first * places[0].step, bytes});
  }
  hand.block.resize(std::max(hand.block.size(), bytes + 2));
  fetch(piece, hand, std::span(hand.block).first(bytes));
  for (std::uint64_t y = 0; y < piece.rows; ++y) {
    unpacker_.copy_row(&hand.block[y * grid_.pitch], std::min(grid_.block_width, grid_.width - piece.left), places,
                       first + y * grid_.width);
  }
}

void TiffBlockReader::fetch(const Piece& piece, Hand& hand, std::span<std::uint8_t> to) const {
  const std::size_t width = samples_.stored.bits % 8 == 0 ? samples_.stored.bits / 8 : 0;
  const auto size = static_cast<tmsize_t>(to.size());
  const TiffFile& file = hand.own ? *hand.own : file_;
  if (piece.bytes == 0) {
    std::array<std::byte, 8> hole{};
    if (width > 0) store_sample(samples_.no_data.value_or(0), samples_.stored, hole.data());
    std::memset(to.data(), 0, to.size());
    const bool is_zero = hole == std::array<std::byte, 8>{};
    for (std::size_t at = 0; !is_zero && at + width <= to.size(); at += width) std::memcpy(&to[at], hole.data(), width);
  } else if (grid_.raw) {
    copy_from_file(piece.offset, to);
    if (reverses_bits_) TIFFReverseBits(to.data(), size);
    if (TIFFIsByteSwapped(file.get()) != 0) swap_samples(to, width);
  } else if (deflated_) {
    copy_packed(piece, hand);
    inflate_block(hand.packed, to, grid_.block_bytes);
    deflated_->undo(to, grid_.pitch);
  } else if (grid_.compression == COMPRESSION_OJPEG) {  // It reads the file for itself.
    file.check((grid_.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file.get(), piece.index, to.data(), size) ==
               size);
  } else {
    copy_packed(piece, hand);
    std::memset(to.data(), 0, to.size());  // A JPEG may be smaller than its block.
    file.check(TIFFReadFromUserBuffer(file.get(), piece.index, hand.packed.data(), static_cast<tmsize_t>(piece.bytes),
                                      to.data(), size) != 0);
  }
}

void TiffBlockReader::copy_packed(const Piece& piece, Hand& hand) const {
  hand.packed.resize(piece.bytes);
  copy_from_file(piece.offset, hand.packed);
  if (deflated_ && reverses_bits_) TIFFReverseBits(hand.packed.data(), std::ssize(hand.packed));  // Else libtiff does.
}

void TiffBlockReader::copy_from_file(std::uint64_t offset, std::span<std::uint8_t> to) const {
  if (mapped_ != nullptr) return mapped_->read(offset, to);
  std::memcpy(to.data(), &file_.content()[offset], to.size());
}

void TiffBlockReader::read_tall_strips(std::size_t plane, std::uint64_t end) {
  Hand& hand = by_plane_[plane];
  if (!hand.own && !deflated_) hand.own = open_again(true);
  hand.block.resize(grid_.pitch + 2);
  const std::uint64_t strip_top = top_ - top_ % grid_.block_height;
  if (hand.next_row / grid_.block_height != top_ / grid_.block_height) finish_strip(plane, hand);
  if (hand.next_row > top_ || hand.next_row < strip_top) hand.next_row = strip_top;
  for (std::uint64_t y = hand.next_row; y < end; ++y) {
    read_next_row(plane, hand);
    if (y >= top_) unpacker_.copy_row(hand.block.data(), grid_.width, places_of(plane), (y - top_) * grid_.width);
  }
}

void TiffBlockReader::read_next_row(std::size_t plane, Hand& hand) {
  const std::uint64_t y = hand.next_row;
  const Piece strip = locate(plane, 0, y, grid_.height);
  if (strip.bytes == 0) {
    fetch(strip, hand, hand.block);
  } else if (deflated_) {
    inflate_row(strip, hand);
  } else {
    hand.own->check(TIFFReadScanline(hand.own->get(), hand.block.data(), y, plane) > 0);
  }
  const std::uint64_t rows_between_releases = divide_up<std::uint64_t>(8 << 20, grid_.pitch);
  if (mapped_ != nullptr && (y % rows_between_releases == 0 || strip.rows == 1))
    mapped_->release(slice(file_.content(), strip.offset, strip.bytes));
  ++hand.next_row;
}

void TiffBlockReader::inflate_row(const Piece& strip, Hand& hand) const {
  if (strip.top % grid_.block_height == 0) {
    if (reverses_bits_) copy_packed(strip, hand);
    hand.inflation = std::make_unique<Inflation>(reverses_bits_ ? ByteSpan(hand.packed)
                                                                : slice(file_.content(), strip.offset, strip.bytes));
  }
  const std::span row = std::span(hand.block).first(grid_.pitch);
  hand.inflation->read(row);
  if (strip.rows == 1) hand.inflation->finish(grid_.block_bytes);
  deflated_->undo(row, grid_.pitch);
}

void TiffBlockReader::finish_strip(std::size_t plane, Hand& hand) {
  while (hand.next_row % grid_.block_height != 0 && hand.next_row < grid_.height) read_next_row(plane, hand);
}

void TiffBlockReader::finish() {
  for (auto& [plane, hand] : by_plane_) finish_strip(plane, hand);
}

std::span<const SamplePlace> TiffBlockReader::places_of(std::size_t plane) const {
  return samples_.stored.planar ? places_.subspan(plane, 1) : places_;
}

}  // namespace texflow::io
