#include <cstring>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/tiff_file.hpp"
#include "runtime/io/containers/tiff_pages.hpp"
#include "runtime/io/meaning/exact.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

class TiffPageWriter {
 public:
  explicit TiffPageWriter(const Frame& frame)
      : frame_(frame),
        held_(is_wide(frame) ? frame.stored : natural_samples(frame.format)),
        places_(
            sample_places(frame.image, frame.bands, frame.has_alpha() ? frame.bands_before_alpha : 0, held_.bits / 8)),
        written_(choose_samples()),
        planar_(frame.stored.planar && places_.size() > 1) {}

  Bytes run(std::endian order, bool alone) {
    constexpr std::uint64_t classic_limit = 4'000'000'000;  // Of 32-bit offsets, with room for noise to grow.
    Bytes bytes;
    {
      const TiffFile file(bytes, pixel_count(frame_.size) * places_.size() * written_.bits / 8 > classic_limit, order);
      describe(file.get());
      choose_compression(file, alone);
      write_strips(file);
      file.check(TIFFFlush(file.get()) != 0);
    }
    return bytes;
  }

 private:
  [[nodiscard]] bool is_indexed() const { return frame_.exact && !frame_.palette.empty(); }
  [[nodiscard]] bool converts() const {
    return written_.bits >= 8 && (written_.kind != held_.kind || written_.bits != held_.bits);
  }

  /// A float that stands for the no-data value gives that back, with all its digits.
  [[nodiscard]] double value_at(const std::byte* sample) const {
    const double value = load_sample(sample, held_);
    return frame_.no_data && value == static_cast<float>(*frame_.no_data) ? *frame_.no_data : value;
  }

  /// The file's own kind, if it still holds every sample.
  [[nodiscard]] StoredSamples choose_samples() const {
    const StoredSamples wish = frame_.stored;
    if (frame_.exact && frame_.format == Format::u8x1 && is_among(wish.bits, {1, 2, 4})) return wish;
    const Depth depth = depth_of(frame_.format);
    const bool was_widened = depth == Depth::f32 ? wish.bits == 32 || wish.bits == 64
                                                 : depth == Depth::s16 && wish.kind == held_.kind && wish.bits == 8;
    if (!was_widened) return held_;
    std::array<std::byte, 8> scratch{};
    for (const SamplePlace& place : places_) {
      for (std::uint64_t i = 0; i < pixel_count(frame_.size); ++i) {
        if (!store_sample(value_at(place.first + i * place.step), wish, scratch.data())) return held_;
      }
    }
    return wish;
  }

  void describe(TIFF* tiff) const {
    using Kind = StoredSamples::Kind;
    const int colours = colour_samples(frame_);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, frame_.size.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, frame_.size.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(places_.size()));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, written_.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 written_.kind == Kind::floating         ? SAMPLEFORMAT_IEEEFP
                 : written_.kind == Kind::signed_integer ? SAMPLEFORMAT_INT
                                                         : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, planar_ ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 is_indexed()           ? PHOTOMETRIC_PALETTE
                 : colours == 3         ? PHOTOMETRIC_RGB
                 : frame_.white_is_zero ? PHOTOMETRIC_MINISWHITE
                                        : PHOTOMETRIC_MINISBLACK);
    std::vector<std::uint16_t> extras(places_.size() - colours, EXTRASAMPLE_UNSPECIFIED);
    const bool alpha = is_wide(frame_) ? frame_.stored.alpha : frame_.has_alpha();
    if (alpha && frame_.bands_before_alpha < std::ssize(extras))
      extras[frame_.bands_before_alpha] = EXTRASAMPLE_UNASSALPHA;
    if (!extras.empty()) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
    if (!is_indexed()) return;
    const std::size_t count = std::size_t{1} << written_.bits;
    std::vector<std::uint16_t> tables(3 * count);
    for (std::size_t i = 0; i < frame_.palette.size(); ++i) {
      for (std::size_t c = 0; c < 3; ++c) tables[c * count + i] = frame_.palette[i][c];
    }
    TIFFSetField(tiff, TIFFTAG_COLORMAP, tables.data(), &tables[count], &tables[2 * count]);
  }

  void choose_compression(const TiffFile& file, bool alone) const {
    TIFF* tiff = file.get();
    const bool fax = written_.bits == 1 && written_.fax;
    file.check(TIFFSetField(tiff, TIFFTAG_COMPRESSION, fax ? COMPRESSION_CCITTFAX4 : COMPRESSION_ADOBE_DEFLATE) != 0);
    if (fax) return;
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 3);
    if (frame_.exact) return;
    if (written_.kind != StoredSamples::Kind::floating && written_.bits <= 16) {
      TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    } else if (written_.kind == StoredSamples::Kind::floating && written_.bits == 32 && alone && frame_.bands.empty() &&
               !planar_ && TIFFIsByteSwapped(tiff) == 0) {
      // Only for a plain picture: readers of stacks and bands often lack this predictor.
      TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
    }
  }

  void fill_row(std::span<const SamplePlace> places, std::size_t y, std::byte* row) const {
    const std::size_t width = frame_.size.width;
    const std::size_t bytes = written_.bits / 8;
    const bool converting = converts();
    if (bytes > 0 && !converting && places[0].step == places.size() * bytes &&
        (frame_.bands.empty() || places.size() == 1)) {
      std::memcpy(row, places[0].first + y * width * places[0].step, width * places[0].step);
      return;
    }
    if (bytes == 0) std::memset(row, 0, divide_up<std::size_t>(width * written_.bits, 8));
    for (std::size_t s = 0; s < places.size(); ++s) {
      const std::byte* from = places[s].first + y * width * places[s].step;
      for (std::size_t x = 0; x < width; ++x, from += places[s].step) {
        std::byte* to = row + (x * places.size() + s) * written_.bits / 8;
        if (converting) {
          store_sample(value_at(from), written_, to);
        } else if (bytes == 0) {
          *to |= *from << (8 - written_.bits - x * written_.bits % 8);
        } else {
          std::copy_n(from, bytes, to);
        }
      }
    }
  }

  void write_strips(const TiffFile& file) const {
    const std::size_t height = frame_.size.height;
    const std::size_t pitch = TIFFScanlineSize64(file.get());
    file.check(pitch > 0);
    const std::size_t rows = std::min(divide_up<std::size_t>(256 << 10, pitch), height);
    TIFFSetField(file.get(), TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(rows));
    std::vector<std::byte> strip(rows * pitch);  // libtiff may change the buffer that it is given.
    std::uint32_t index = 0;
    for (std::size_t plane = 0; plane < (planar_ ? places_.size() : 1); ++plane) {
      const auto places = std::span(places_).subspan(plane, planar_ ? 1 : places_.size());
      for (std::size_t top = 0; top < height; top += rows) {
        const std::size_t count = std::min(rows, height - top);
        for (std::size_t y = 0; y < count; ++y) fill_row(places, top + y, &strip[y * pitch]);
        file.check(TIFFWriteEncodedStrip(file.get(), index++, strip.data(), static_cast<tmsize_t>(count * pitch)) >= 0);
      }
    }
  }

  const Frame& frame_;
  StoredSamples held_;  // In the frame's images.
  std::vector<SamplePlace> places_;
  StoredSamples written_;
  bool planar_;
};

}  // namespace

Bytes write_tiff(const Contents& contents, const EncodeOptions& /*options*/, Losses& /*losses*/) {
  std::vector<Bytes> pages;
  for (const Frame& frame : contents.frames) {
    pages.push_back(TiffPageWriter(frame).run(tiff_order(contents), contents.frames.size() == 1));
  }
  return assemble_tiff(std::move(pages), contents);
}

}  // namespace texflow::io
