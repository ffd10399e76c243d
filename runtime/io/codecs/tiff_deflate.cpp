#include "runtime/io/codecs/tiff_deflate.hpp"

#define ZLIB_CONST
#include <zlib.h>
#if TEXFLOW_HAS_LIBDEFLATE
#include <libdeflate.h>
#endif

#include <algorithm>
#include <array>
#include <cstring>

#include "runtime/io/containers/account.hpp"

namespace texflow::io {
namespace {

/// Each sample was stored as its difference from that of the pixel before.
template <class Sample>
void add_up_row(std::span<std::uint8_t> row, std::size_t per_pixel) {
  const std::size_t step = per_pixel * sizeof(Sample);
  const std::size_t size = row.size();
  std::uint8_t* const bytes = row.data();
  for (std::size_t first = 0; first < step; first += sizeof(Sample)) {
    Sample sum = 0;
    for (std::size_t at = first; at + sizeof sum <= size; at += step) {
      Sample difference = 0;
      std::memcpy(&difference, bytes + at, sizeof sum);
      sum += difference;
      std::memcpy(bytes + at, &sum, sizeof sum);
    }
  }
}

}  // namespace

bool is_deflated(const TiffFile& file) {
  return is_among(file.field<std::uint16_t>(TIFFTAG_COMPRESSION), {COMPRESSION_ADOBE_DEFLATE, COMPRESSION_DEFLATE});
}

Inflation::Inflation(ByteSpan packed) : stream_(std::make_unique<z_stream>()), rest_(packed) {
  if (inflateInit(stream_.get()) != Z_OK) throw std::bad_alloc();
}

Inflation::~Inflation() { inflateEnd(stream_.get()); }

std::size_t Inflation::read_some(std::span<std::uint8_t> to) {
  constexpr std::size_t most = 1 << 30;  // zlib counts in 32 bits.
  z_stream& stream = *stream_;
  std::size_t done = 0;
  while (done < to.size() && !ended_) {
    stream.next_in = rest_.data();
    stream.avail_in = static_cast<uInt>(std::min(rest_.size(), most));
    stream.next_out = &to[done];
    stream.avail_out = static_cast<uInt>(std::min(to.size() - done, most));
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END)
      fail_damaged(FileFormat::tiff, "a Deflate block is cut short, or has wrong codes or a wrong checksum");
    ended_ = status == Z_STREAM_END;
    rest_ = rest_.subspan(stream.next_in - rest_.data());
    done = stream.next_out - to.data();
  }
  return done;
}

void Inflation::read(std::span<std::uint8_t> to) {
  if (read_some(to) < to.size()) fail_damaged(FileFormat::tiff, "a Deflate block is too short");
}

void Inflation::finish(std::uint64_t block_bytes) {
  std::array<std::uint8_t, 4096> spare{};
  for (std::uint64_t count = 0; !ended_; count += read_some(spare)) {
    if (count / 16 > block_bytes + spare.size()) fail_damaged(FileFormat::tiff, "a Deflate block is far too long");
  }
}

void inflate_block(ByteSpan packed, std::span<std::uint8_t> to, std::uint64_t block_bytes) {
#if TEXFLOW_HAS_LIBDEFLATE
  const Owned<libdeflate_decompressor, libdeflate_free_decompressor> fast(libdeflate_alloc_decompressor());
  if (fast && libdeflate_zlib_decompress(fast.get(), packed.data(), packed.size(), to.data(), to.size(), nullptr) ==
                  LIBDEFLATE_SUCCESS) {
    return;
  }
#endif
  Inflation inflation(packed);
  inflation.read(to);
  inflation.finish(block_bytes);
}

void check_deflated_blocks(const TiffFile& file) {
  if (!is_deflated(file)) return;
  TIFF* tiff = file.get();
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const std::uint32_t count = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (std::uint32_t index = 0; index < count; ++index) {
    Bytes packed =
        copy_of(slice(file.content(), TIFFGetStrileOffset(tiff, index), TIFFGetStrileByteCount(tiff, index)));
    if (file.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB)
      TIFFReverseBits(packed.data(), std::ssize(packed));
    Inflation(packed).finish(tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff));
  }
}

TiffPrediction::TiffPrediction(const TiffFile& file, std::size_t per_pixel)
    : predictor_(file.field<std::uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE)),
      width_(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      per_pixel_(per_pixel),
      swapped_(TIFFIsByteSwapped(file.get()) != 0) {
  width_ = width_ % 8 == 0 ? width_ / 8 : 0;
  const bool floats = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP;
  if (predictor_ != PREDICTOR_NONE && !(predictor_ == PREDICTOR_HORIZONTAL && width_ > 0) &&
      !(predictor_ == PREDICTOR_FLOATINGPOINT && floats)) {
    fail(ErrorKind::unsupported, "a TIFF with the predictor {} for samples of this kind is not read", predictor_);
  }
}

void TiffPrediction::undo(std::span<std::uint8_t> rows, std::size_t pitch) const {
  if (swapped_ && predictor_ != PREDICTOR_FLOATINGPOINT) swap_samples(rows, width_);
  if (predictor_ == PREDICTOR_NONE) return;
  const auto add_up = width_ == 1   ? add_up_row<std::uint8_t>
                      : width_ == 2 ? add_up_row<std::uint16_t>
                      : width_ == 4 ? add_up_row<std::uint32_t>
                                    : add_up_row<std::uint64_t>;
  Bytes planes;
  for (; rows.size() >= pitch; rows = rows.subspan(pitch)) {
    predictor_ == PREDICTOR_HORIZONTAL ? add_up(rows.first(pitch), per_pixel_)
                                       : undo_for_floats(rows.first(pitch), planes);
  }
}

// The row holds the highest byte of every sample, then the next, and so on.
void TiffPrediction::undo_for_floats(std::span<std::uint8_t> row, Bytes& planes) const {
  add_up_row<std::uint8_t>(row, per_pixel_);
  planes.assign(row.begin(), row.end());
  const std::size_t width = width_;
  const std::size_t count = row.size() / width;
  for (std::size_t byte = 0; byte < width; ++byte) {
    const std::uint8_t* plane = &planes[(width - 1 - byte) * count];
    for (std::size_t i = 0; i < count; ++i) row[i * width + byte] = plane[i];
  }
}

void swap_samples(std::span<std::uint8_t> samples, std::size_t width) {
  for (std::size_t at = 0; width > 1 && at + width <= samples.size(); at += width)
    std::ranges::reverse(samples.subspan(at, width));
}

}  // namespace texflow::io
