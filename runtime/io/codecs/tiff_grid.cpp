#include "runtime/io/codecs/tiff_grid.hpp"

#include <algorithm>
#include <texflow/devices.hpp>

#include "runtime/core/numbers.hpp"

namespace texflow::io {

TiffGrid::TiffGrid(const TiffFile& file)
    : width(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
      height(file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
      tiled(TIFFIsTiled(file.get()) != 0),
      compression(file.field<std::uint16_t>(TIFFTAG_COMPRESSION)),
      raw(!tiled && compression == COMPRESSION_NONE),
      block_width(tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width),
      block_height(std::min<std::uint64_t>(file.field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
                                           height)),
      pitch(tiled ? TIFFTileRowSize64(file.get()) : TIFFScanlineSize64(file.get())),
      block_bytes(tiled ? TIFFTileSize64(file.get()) : TIFFStripSize64(file.get())),
      planes(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE
                 ? file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)
                 : 1) {}

// The other codecs hold a whole strip anyway, or are too rare to trust with less.
bool TiffGrid::has_tall_strips() const {
  return !tiled && block_bytes > 32 << 20 &&
         is_among(compression,
                  {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_DEFLATE, COMPRESSION_PACKBITS,
                   COMPRESSION_ZSTD, COMPRESSION_LZMA, COMPRESSION_JPEG, COMPRESSION_CCITT_T4, COMPRESSION_CCITT_T6});
}

std::size_t TiffGrid::threads() const {
  if (compression == COMPRESSION_OJPEG || block_width == 0 || block_bytes == 0) return 1;
  const std::uint64_t page_bytes = divide_up(width, block_width) * pitch * height * planes;
  const std::uint64_t affordable = raw ? usable_cores() : (std::uint64_t{512} << 20) / block_bytes;
  return std::clamp<std::uint64_t>(std::min(page_bytes / (4 << 20), affordable), 1, usable_cores());
}

int TiffGrid::rows_at_once() const {
  if (raw || has_tall_strips() || block_width == 0 || block_height == 0 || block_bytes == 0) return 1;
  const std::uint64_t blocks = divide_up(width, block_width) * planes;
  const std::uint64_t most = (std::uint64_t{128} << 20) / block_bytes / blocks;
  const std::uint64_t rows = std::max<std::uint64_t>(std::min(divide_up<std::uint64_t>(threads(), blocks), most), 1);
  return static_cast<int>(std::min(rows * block_height, height));
}

}  // namespace texflow::io
