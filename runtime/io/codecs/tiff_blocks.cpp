#include "runtime/io/codecs/tiff_blocks.hpp"

#include <cstring>

#include "runtime/core/numbers.hpp"
#include "runtime/io/containers/directories.hpp"
#include "runtime/io/meaning/exact.hpp"

namespace texflow::io {
namespace {

/// Sample `index` of a row of `bits`-bit samples, for 1 to 15 bits. Two bytes after the row must be readable.
std::uint16_t packed_sample(const std::uint8_t* row, std::size_t index, int bits) {
  const std::uint8_t* first = row + index * bits / 8;
  const unsigned window = first[0] << 16 | first[1] << 8 | first[2];
  return static_cast<std::uint16_t>(window >> (24 - bits - index * bits % 8) & ((1U << bits) - 1));
}

template <int bytes>
void scatter_samples(const std::uint8_t* from, std::size_t stride, std::size_t count, SamplePlace to) {
  for (std::size_t x = 0; x < count; ++x) std::memcpy(to.first + x * to.step, from + x * stride * bytes, bytes);
}

class TiffBlockReader {
 public:
  TiffBlockReader(const TiffFile& file, ByteSpan bytes, const TiffBlocks& blocks, Contents& contents)
      : file_(file),
        bytes_(bytes),
        blocks_(blocks),
        contents_(contents),
        planar_(blocks.stored.planar),
        samples_(planar_ ? 1 : file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        converts_(blocks.depth == Depth::f32
                      ? blocks.stored.bits != 32 || blocks.stored.kind != StoredSamples::Kind::floating
                      : blocks.depth == Depth::s16 && blocks.stored.bits == 8) {}

  void run() {
    TIFF* tiff = file_.get();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const std::uint64_t width = blocks_.size.width;
    const std::uint64_t height = blocks_.size.height;
    const std::uint64_t block_width = tiled ? file_.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const std::uint64_t block_height = file_.field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    const std::uint64_t pitch = tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
    const std::uint64_t block_bytes = tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
    // A tile's size is a claim of its own, which the limit on pixels does not cover.
    const std::uint64_t page_bytes = width * height * blocks_.places.size() * blocks_.bytes;
    file_.check(block_width > 0 && block_height > 0 &&
                block_bytes <= std::max<std::uint64_t>(16 * page_bytes, 64 << 20) &&
                pitch >= divide_up<std::uint64_t>(block_width * samples_ * blocks_.stored.bits, 8) &&
                block_bytes / pitch >= std::min(block_height, height));

    block_.resize(block_bytes + 2);
    for (std::size_t plane = 0; plane < (planar_ ? blocks_.places.size() : 1); ++plane) {
      for (std::uint64_t top = 0; top < height; top += block_height) {
        for (std::uint64_t left = 0; left < width; left += block_width) {
          const std::uint64_t rows = std::min(block_height, height - top);
          fetch(tiled ? TIFFComputeTile(tiff, left, top, 0, plane) : TIFFComputeStrip(tiff, top, plane), tiled,
                rows * pitch);
          for (std::uint64_t y = 0; y < rows; ++y) {
            copy_row(&block_[y * pitch], std::min(block_width, width - left), plane, (top + y) * width + left);
          }
        }
      }
    }
    if (rounded_) {
      lose(contents_.losses, Loss::Kind::content,
           fmt::format("the last digits of its {}-bit samples, which become 32-bit floats", blocks_.stored.bits));
    }
  }

 private:
  void fetch(std::uint32_t index, bool tiled, std::uint64_t needed) {
    TIFF* tiff = file_.get();
    const int width = blocks_.stored.bits / 8;
    int unlisted = 0;
    const std::uint64_t offset = TIFFGetStrileOffsetWithErr(tiff, index, &unlisted);
    if (unlisted == 0 && offset == 0 && TIFFGetStrileByteCount(tiff, index) == 0 && lists_block(index, tiled)) {
      note_quirk(contents_, "it is sparse: its missing parts are read as its no-data value, or 0");
      std::array<std::byte, 8> hole{};
      if (blocks_.stored.bits % 8 == 0) store_sample(blocks_.no_data.value_or(0), blocks_.stored, hole.data());
      for (std::size_t i = 0; i < needed; ++i) block_[i] = static_cast<std::uint8_t>(hole[width > 0 ? i % width : 0]);
    } else if (blocks_.shift != 0) {
      if (!holds(bytes_, offset + blocks_.shift, needed)) fail_truncated(FileFormat::tiff);
      std::copy_n(&bytes_[offset + blocks_.shift], needed, block_.begin());
      const bool swaps = TIFFIsByteSwapped(tiff) != 0 && width > 1 && blocks_.stored.bits % 8 == 0;
      for (std::size_t at = 0; swaps && at + width <= needed; at += width)
        std::reverse(&block_[at], &block_[at] + width);
    } else {
      const auto read = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
      file_.check(read(tiff, index, block_.data(), -1) >= static_cast<tmsize_t>(needed));
    }
  }

  /// libtiff fills a list of blocks that is too short with zeros, and those are missing pixels.
  bool lists_block(std::uint32_t index, bool tiled) {
    if (!listed_) {
      DirectoryReader reader(bytes_);
      listed_ = numbers_of(reader.read(TIFFCurrentDirOffset(file_.get())).fields,
                           tiled ? tag::tile_offsets : tag::strip_offsets)
                    .size();
    }
    return index < *listed_;
  }

  /// `first` counts pixels from the top left one.
  void copy_row(const std::uint8_t* from, std::size_t count, std::size_t plane, std::size_t first) {
    const std::span<const SamplePlace> places = planar_ ? blocks_.places.subspan(plane, 1) : blocks_.places;
    const int bits = blocks_.stored.bits;
    if (!converts_ && bits % 8 == 0 && places.size() == samples_ && places[0].step == samples_ * blocks_.bytes &&
        places.back().first == places[0].first + (samples_ - 1) * blocks_.bytes) {
      std::memcpy(places[0].first + first * places[0].step, from, count * places[0].step);
      return;
    }
    for (std::size_t s = 0; s < places.size(); ++s) {
      const SamplePlace to{places[s].first + first * places[s].step, places[s].step};
      if (converts_) {
        convert(from + s * bits / 8, count, to);
      } else if (bits % 8 == 0) {
        const auto scatter = bits == 8    ? scatter_samples<1>
                             : bits == 16 ? scatter_samples<2>
                             : bits == 32 ? scatter_samples<4>
                                          : scatter_samples<8>;
        scatter(from + s * bits / 8, samples_, count, to);
      } else {
        for (std::size_t x = 0; x < count; ++x) {
          const std::uint16_t sample = packed_sample(from, x * samples_ + s, bits);
          bits < 8 ? std::memcpy(to.first + x * to.step, &sample, 1) : std::memcpy(to.first + x * to.step, &sample, 2);
        }
      }
    }
  }

  void convert(const std::uint8_t* from, std::size_t count, SamplePlace to) {
    for (std::size_t x = 0; x < count; ++x, from += samples_ * blocks_.stored.bits / 8, to.first += to.step) {
      const double value = load_sample(reinterpret_cast<const std::byte*>(from), blocks_.stored);
      if (blocks_.depth == Depth::s16) {
        const auto sample = static_cast<std::int16_t>(value);
        std::memcpy(to.first, &sample, sizeof sample);
      } else {
        const auto sample = static_cast<float>(value);
        const bool beyond_double = blocks_.stored.kind != StoredSamples::Kind::floating && std::abs(value) >= 0x1p53;
        rounded_ |= (sample != value || beyond_double) && !std::isnan(value) && value != blocks_.no_data;
        std::memcpy(to.first, &sample, sizeof sample);
      }
    }
  }

  const TiffFile& file_;
  ByteSpan bytes_;
  const TiffBlocks& blocks_;
  Contents& contents_;
  bool planar_;
  std::size_t samples_;  // Of a pixel in a block.
  bool converts_;
  bool rounded_ = false;
  std::optional<std::size_t> listed_;
  Bytes block_;
};

}  // namespace

void read_tiff_blocks(const TiffFile& file, ByteSpan bytes, const TiffBlocks& blocks, Contents& contents) {
  TiffBlockReader(file, bytes, blocks, contents).run();
}

}  // namespace texflow::io
