#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/core/numbers.hpp"
#include "runtime/io/byte_order.hpp"
#include "runtime/io/codecs/tiff_file.hpp"
#include "runtime/io/metadata/exif.hpp"

namespace texflow::io {
namespace {

/// Tie points, a transformation, and the keys of the coordinate system.
constexpr std::array<std::uint32_t, 3> geotiff_tags{33922, 34264, 34735};

/// Sample `index` of a row of `bits`-bit samples, for 1 to 16 bits.
std::uint16_t packed_sample(const std::uint8_t* row, std::size_t index, int bits) {
  unsigned value = 0;
  for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit)
    value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
  return static_cast<std::uint16_t>(value);
}

class TiffReader final : public Reader {
 public:
  explicit TiffReader(ByteSpan bytes) : file_(bytes) {
    count_pages();
    header.size = checked_size(FileFormat::tiff, file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                               file_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    const int compression = short_field(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) {
      fail(ErrorKind::unsupported, "this libtiff lacks TIFF's compression {}", compression);
    }
    header.lossy = compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG;
    bits_ = short_field(TIFFTAG_BITSPERSAMPLE);
    samples_ = short_field(TIFFTAG_SAMPLESPERPIXEL);
    planar_ = short_field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    photometric_ =
        file_.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, samples_ < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (photometric_ == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !planar_) {
      TIFFSetField(file_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
      photometric_ = PHOTOMETRIC_RGB;
    }
    choose_format();

    read_metadata(bytes);
    orientation = std::clamp(short_field(TIFFTAG_ORIENTATION), 1, 8);
  }

  void read(const DecodeOptions& options, Decoded& decoded) override {
    if (channels_ == 0) {
      decoded.image = read_converted();
      return;
    }
    Image image(header.size, make_format(depth_, channels_));
    read_blocks(image);
    if (photometric_ == PHOTOMETRIC_PALETTE) {
      decoded.palette = palette();
      if (!options.labels) image = looked_up(image, std::exchange(decoded.palette, {}));
    } else if (!options.labels) {
      if (depth_ == Depth::u8) normalise<std::uint8_t>(image);
      if (depth_ == Depth::u16) normalise<std::uint16_t>(image);
      if (depth_ == Depth::f16) image = adapt(image, header.format, {});
      if (is_float(depth_)) normalise<float>(image);
    }
    decoded.image = image;
  }

 private:
  [[nodiscard]] int short_field(std::uint32_t tag) const { return file_.field<std::uint16_t>(tag); }

  void read_metadata(ByteSpan bytes) {
    const ByteSpan icc = file_.blob(TIFFTAG_ICCPROFILE);
    header.metadata = {.icc = {icc.begin(), icc.end()}, .xmp = std::string(as_text(file_.blob(TIFFTAG_XMLPACKET)))};
    if (const std::optional<Exif> exif = parse_exif(bytes)) {
      header.metadata.exif = serialize_exif(*exif);
    } else if (file_.field<std::uint64_t>(TIFFTAG_EXIFIFD) != 0) {
      warnings.emplace_back("EXIF is not read from BigTIFF, and is dropped");
    }
    // Photoshop stores these bytes as longs, which libtiff does not take.
    const ByteSpan iptc = stored_field(bytes, TIFFTAG_RICHTIFFIPTC);
    append(header.metadata.iptc, iptc.empty() ? file_.blob(TIFFTAG_RICHTIFFIPTC) : iptc);

    for (int i = 0; i < TIFFGetTagListCount(file_.get()); ++i) {
      const std::uint32_t tag = TIFFGetTagListEntry(file_.get(), i);
      if (std::ranges::count(geotiff_tags, tag) != 0) header.uncarried = "its GeoTIFF coordinates";
    }
  }

  void count_pages() {
    if (TIFFLastDirectory(file_.get()) != 0) return;
    while (TIFFLastDirectory(file_.get()) == 0) {
      file_.check(TIFFReadDirectory(file_.get()) != 0);
      if ((file_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) ++header.frames;
    }
    file_.check(TIFFSetDirectory(file_.get(), 0) != 0);
  }

  [[nodiscard]] Depth stored_depth() const {
    const int kind = short_field(TIFFTAG_SAMPLEFORMAT);
    if (kind == SAMPLEFORMAT_IEEEFP && (bits_ == 16 || bits_ == 32)) return bits_ == 16 ? Depth::f16 : Depth::f32;
    if (kind == SAMPLEFORMAT_INT && bits_ == 16) return Depth::s16;
    if ((kind == SAMPLEFORMAT_UINT || kind == SAMPLEFORMAT_VOID) && bits_ >= 1 && bits_ <= 16) {
      return bits_ <= 8 ? Depth::u8 : Depth::u16;
    }
    fail(ErrorKind::unsupported, "a TIFF of {}-bit {} samples is not read", bits_,
         kind == SAMPLEFORMAT_IEEEFP ? "float"
         : kind == SAMPLEFORMAT_UINT ? "unsigned"
                                     : "signed or complex");
  }

  void choose_format() {
    const bool indexed = photometric_ == PHOTOMETRIC_PALETTE;
    const bool grey = photometric_ == PHOTOMETRIC_MINISBLACK || photometric_ == PHOTOMETRIC_MINISWHITE;
    header.cmyk = photometric_ == PHOTOMETRIC_SEPARATED;
    header.format = Format::u8x3;
    if (!indexed && !grey && !header.cmyk && photometric_ != PHOTOMETRIC_RGB) {
      header.reduced = photometric_ != PHOTOMETRIC_YCBCR || bits_ > 8 || samples_ > 3;
      if (header.reduced) warnings.emplace_back("its samples are not RGB, and are read as opaque 8-bit RGB");
      return;
    }

    depth_ = stored_depth();
    const int colours = indexed || grey ? 1 : header.cmyk ? 4 : 3;
    if (samples_ < colours) fail_damaged(FileFormat::tiff, "it has too few samples for its colours");
    if ((indexed && depth_ != Depth::u8) || (header.cmyk && depth_ > Depth::u16)) {
      fail(ErrorKind::unsupported, "a {} TIFF of {} samples is not read", indexed ? "palette" : "CMYK",
           to_string(depth_));
    }
    channels_ = indexed || header.cmyk ? colours : std::min(samples_, colours + 1);
    header.reduced = samples_ > channels_;
    if (header.reduced) warnings.push_back(fmt::format("only {} of its {} channels are read", channels_, samples_));
    header.format = make_format(depth_ == Depth::f16 ? Depth::f32 : depth_, indexed || header.cmyk ? 3 : channels_);

    std::uint16_t extra_count = 0;
    const std::uint16_t* extras = nullptr;
    TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    premultiplied_ = channels_ > colours && extra_count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    if (channels_ > colours && extra_count > 0 && extras[0] == EXTRASAMPLE_UNSPECIFIED) {
      warnings.push_back(fmt::format("its channel {} is not marked as alpha, but is taken for it", channels_));
    }
  }

  /// Strips or tiles, of all samples or of one plane.
  void read_blocks(Image& image) {
    TIFF* tiff = file_.get();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const std::uint64_t width = header.size.width;
    const std::uint64_t height = header.size.height;
    const std::uint64_t block_width = tiled ? file_.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const std::uint64_t block_height = file_.field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    const std::uint64_t pitch = tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
    const std::uint64_t block_bytes = tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
    // A tile's size is a claim of its own, which the limit on pixels does not cover.
    file_.check(block_width > 0 && block_height > 0 && block_bytes > 0 &&
                block_bytes <= std::max<std::uint64_t>(16 * image.byte_count(), 64 << 20));

    Bytes block(block_bytes);
    for (int plane = 0; plane < (planar_ ? channels_ : 1); ++plane) {
      for (std::uint64_t top = 0; top < height; top += block_height) {
        for (std::uint64_t left = 0; left < width; left += block_width) {
          const tmsize_t got = tiled ? TIFFReadTile(tiff, block.data(), left, top, 0, plane)
                                     : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block.data(), -1);
          const std::uint64_t rows = std::min(block_height, height - top);
          file_.check(got >= static_cast<tmsize_t>(rows * pitch));
          for (std::uint64_t y = 0; y < rows; ++y) {
            copy_row(&block[y * pitch], std::min(block_width, width - left), plane,
                     image.row<std::uint8_t>(static_cast<int>(top + y)) + left * pixel_bytes(image.format()));
          }
        }
      }
    }
  }

  void copy_row(const std::uint8_t* from, std::size_t pixels, std::size_t plane, std::uint8_t* to) const {
    const std::size_t bytes = sample_bytes(depth_);
    const bool whole_bytes = bits_ % 8 == 0;
    if (whole_bytes && !planar_ && samples_ == channels_) {
      std::memcpy(to, from, pixels * channels_ * bytes);
      return;
    }
    for (std::size_t x = 0; x < pixels; ++x) {
      for (std::size_t c = 0; c < static_cast<std::size_t>(planar_ ? 1 : channels_); ++c) {
        const std::size_t index = planar_ ? x : x * samples_ + c;
        const std::uint16_t unpacked = whole_bytes ? 0 : packed_sample(from, index, bits_);
        const void* sample = whole_bytes ? static_cast<const void*>(from + index * bytes) : &unpacked;
        std::memcpy(to + (x * channels_ + plane + c) * bytes, sample, bytes);
      }
    }
  }

  /// To full range, with black at 0 and straight alpha.
  template <class Sample>
  void normalise(Image& image) const {
    constexpr bool integer = std::is_integral_v<Sample>;
    const double white = full_scale(depth_);
    const double stored_white = integer ? (1 << bits_) - 1 : 1;
    const bool inverted = photometric_ == PHOTOMETRIC_MINISWHITE;
    if (stored_white == white && !inverted && !premultiplied_) return;
    auto* pixel = image.row<Sample>(0);
    for (std::uint64_t i = 0; i < pixel_count(image.size()); ++i, pixel += channels_) {
      const double alpha = premultiplied_ && pixel[channels_ - 1] > 0 ? pixel[channels_ - 1] : stored_white;
      for (int c = 0; c < channels_; ++c) {
        double value = pixel[c] * white / (c + 1 < channels_ ? alpha : stored_white);
        if (inverted && c == 0) value = white - value;
        pixel[c] = static_cast<Sample>(integer ? std::round(std::clamp(value, 0.0, white)) : value);
      }
    }
  }

  [[nodiscard]] Palette palette() const {
    std::array<const std::uint16_t*, 3> tables{};
    file_.check(TIFFGetField(file_.get(), TIFFTAG_COLORMAP, tables.data(), &tables[1], &tables[2]) != 0);
    Palette colours(std::size_t{1} << bits_, {0, 0, 0, 255});
    for (std::size_t i = 0; i < colours.size(); ++i) {
      for (std::size_t c = 0; c < 3; ++c) colours[i][c] = static_cast<std::uint8_t>(tables[c][i] >> 8);
    }
    return colours;
  }

  static Image looked_up(const Image& indices, const Palette& colours) {
    Image image(indices.size(), Format::u8x3);
    for (std::size_t i = 0; i < indices.byte_count(); ++i) {
      std::memcpy(image.data() + 3 * i, colours[indices.row<std::uint8_t>(0)[i]].data(), 3);
    }
    return image;
  }

  /// YCbCr, Lab and LogLuv, which libtiff turns into 8-bit RGB.
  Image read_converted() {
    std::array<char, 1024> reason{};
    if (TIFFRGBAImageOK(file_.get(), reason.data()) == 0) fail(ErrorKind::unsupported, "TIFF: {}", reason.data());
    Image rgba(header.size, Format::u8x4);
    file_.check(TIFFReadRGBAImageOriented(file_.get(), header.size.width, header.size.height,
                                          rgba.row<std::uint32_t>(0), short_field(TIFFTAG_ORIENTATION), 1) != 0);
    return adapt(rgba, Format::u8x3, {});
  }

  TiffFile file_;
  int bits_ = 0;
  int samples_ = 0;
  int channels_ = 0;  // Those that are read; 0 if libtiff converts them.
  int photometric_ = 0;
  Depth depth_ = Depth::u8;
  bool planar_ = false;
  bool premultiplied_ = false;
};

}  // namespace

std::unique_ptr<Reader> open_tiff(ByteSpan file) { return std::make_unique<TiffReader>(file); }

}  // namespace texflow::io
