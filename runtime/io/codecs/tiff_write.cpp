#include <algorithm>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/tiff_file.hpp"
#include "runtime/io/metadata/exif.hpp"

namespace texflow::io {
namespace {

void describe_tiff_pixels(TIFF* tiff, const Image& image, const Palette& palette) {
  const Depth depth = depth_of(image.format());
  const int channels = channels_of(image.format());
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image.size().width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image.size().height);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, channels);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * sample_bytes(depth));
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
               is_float(depth)                              ? SAMPLEFORMAT_IEEEFP
               : depth == Depth::s16 || depth == Depth::s32 ? SAMPLEFORMAT_INT
                                                            : SAMPLEFORMAT_UINT);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
               !palette.empty() ? PHOTOMETRIC_PALETTE
               : channels < 3   ? PHOTOMETRIC_MINISBLACK
                                : PHOTOMETRIC_RGB);
  if (channels % 2 == 0) {
    const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
  }
  if (!palette.empty()) {
    std::array<std::array<std::uint16_t, 256>, 3> tables{};
    for (std::size_t i = 0; i < palette.size(); ++i) {
      for (std::size_t c = 0; c < 3; ++c) tables[c][i] = static_cast<std::uint16_t>(palette[i][c] * 257);
    }
    TIFFSetField(tiff, TIFFTAG_COLORMAP, tables[0].data(), tables[1].data(), tables[2].data());
  }
}

void write_tiff_page(const TiffFile& file, const Image& image, const EncodeOptions& options, const Metadata& metadata) {
  TIFF* tiff = file.get();
  describe_tiff_pixels(tiff, image, options.palette);
  const auto set_blob = [&](std::uint32_t tag, ByteSpan blob) {
    if (!blob.empty()) TIFFSetField(tiff, tag, static_cast<std::uint32_t>(blob.size()), blob.data());
  };
  set_blob(TIFFTAG_ICCPROFILE, metadata.icc);
  set_blob(TIFFTAG_XMLPACKET, as_bytes(metadata.xmp));
  set_blob(TIFFTAG_RICHTIFFIPTC, metadata.iptc);

  file.check(TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE) != 0);
  TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 3);
  if (!options.labels) {
    TIFFSetField(tiff, TIFFTAG_PREDICTOR,
                 is_float(depth_of(image.format())) ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
  }
  const int strip_rows = static_cast<int>(divide_up<std::size_t>(256 << 10, image.pitch()));
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, std::min(strip_rows, image.size().height));

  Bytes strip;  // libtiff may change the buffer that it is given.
  for (int top = 0; top < image.size().height; top += strip_rows) {
    const int bottom = std::min(top + strip_rows, image.size().height);
    strip.assign(image.row<std::uint8_t>(top), image.row<std::uint8_t>(bottom));
    file.check(TIFFWriteEncodedStrip(tiff, top / strip_rows, strip.data(), static_cast<tmsize_t>(strip.size())) >= 0);
  }
  file.check(TIFFFlush(tiff) != 0);
}

}  // namespace

Encoded write_tiff(const Image& image, const EncodeOptions& options, const Metadata& metadata) {
  constexpr std::size_t classic_limit = 4'000'000'000;  // Of 32-bit offsets, with room for noise to grow.
  Encoded encoded;
  write_tiff_page(TiffFile(encoded.bytes, image.byte_count() > classic_limit), image, options, metadata);
  if (const std::optional<Exif> exif = parse_exif(metadata.exif); exif && !add_exif_to_tiff(encoded.bytes, *exif)) {
    encoded.warnings.emplace_back("EXIF is not written to BigTIFF, and is dropped");
  }
  return encoded;
}

}  // namespace texflow::io
