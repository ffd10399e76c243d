#include "runtime/io/codecs/tiff_packing.hpp"

#include <cstring>
#include <utility>

#include "runtime/core/numbers.hpp"
#include "runtime/io/containers/directories.hpp"
#include "runtime/io/meaning/exact.hpp"
#include "runtime/io/meaning/fitting.hpp"

namespace texflow::io {

TiffPacker::TiffPacker(const Frame& frame, const EncodeOptions& options, std::endian order, bool alone)
    : frame_(frame),
      options_(options),
      order_(order),
      alone_(alone),
      samples_(samples_of_pixel(frame)),
      held_(is_wide(frame) ? frame.stored : natural_samples(frame.format)),
      written_(was_widened(frame) ||
                       (frame.exact && frame.format == Format::u8x1 && is_among(frame.stored.bits, {1, 2, 4}))
                   ? frame.stored
                   : held_),
      planar_(frame.stored.planar && samples_ > 1 && options.compression != Compression::jpeg) {}

std::size_t TiffPacker::pitch(int width) const {
  return divide_up<std::size_t>(width * (samples_ / planes()) * written_.bits, 8);
}

Fields TiffPacker::fields() const {
  constexpr Size size{16, 1};
  Bytes bytes;
  {
    const TiffFile file(bytes, order_);
    describe(file.get(), size, false);
    choose_compression(file);
    Bytes row(pitch(size.width));
    file.check(TIFFWriteEncodedStrip(file.get(), 0, row.data(), std::ssize(row)) >= 0 && TIFFFlush(file.get()) != 0);
  }
  DirectoryReader reader(bytes);
  Fields fields = reader.read(reader.first()).fields;
  erase_fields(fields, {tag::strip_offsets, tag::strip_bytes, tag::rows_per_strip, TIFFTAG_JPEGTABLES});
  return fields;
}

std::vector<SamplePlace> TiffPacker::places_in(const Planes& rows) const {
  return sample_places(rows.front(), std::span(rows).subspan(1), frame_.has_alpha() ? frame_.bands_before_alpha : 0,
                       held_.bits / 8);
}

Bytes TiffPacker::pack(std::span<const SamplePlace> places, int width, std::size_t plane, Rect area, Size block) const {
  if (planar_) places = places.subspan(plane, 1);
  const std::size_t row = pitch(block.width);
  Bytes samples(row * block.height);
  for (std::size_t y = 0; std::cmp_less(y, area.height); ++y)
    fill_row(places, (area.y + y) * width + area.x, area.width, reinterpret_cast<std::byte*>(&samples[y * row]));
  // Black beyond the edge would bleed into the picture.
  for (std::size_t y = 0; options_.compression == Compression::jpeg && std::cmp_less(y, block.height); ++y) {
    if (std::cmp_greater_equal(y, area.height)) std::memcpy(&samples[y * row], &samples[(y - 1) * row], row);
    for (std::size_t at = pitch(area.width); at < row; ++at) samples[y * row + at] = samples[y * row + at - samples_];
  }
  if (options_.compression == Compression::none && order_ == std::endian::native) return samples;

  Bytes bytes;
  const TiffFile file(bytes, order_);
  describe(file.get(), block, planar_);
  choose_compression(file);
  file.check(TIFFWriteEncodedStrip(file.get(), 0, samples.data(), std::ssize(samples)) >= 0);
  return copy_of(slice(bytes, TIFFGetStrileOffset(file.get(), 0), TIFFGetStrileByteCount(file.get(), 0)));
}

void TiffPacker::describe(TIFF* tiff, Size size, bool one_plane) const {
  using Kind = StoredSamples::Kind;
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, size.width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, size.height);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, size.height);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, one_plane ? 1 : static_cast<int>(samples_));
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, written_.bits);
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
               written_.kind == Kind::floating         ? SAMPLEFORMAT_IEEEFP
               : written_.kind == Kind::signed_integer ? SAMPLEFORMAT_INT
                                                       : SAMPLEFORMAT_UINT);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, planar_ ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  one_plane ? void(TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) : describe_colours(tiff);
}

void TiffPacker::describe_colours(TIFF* tiff) const {
  const int colours = colour_samples(frame_);
  const bool indexed = frame_.exact && !frame_.palette.empty();
  const int for_three = options_.compression == Compression::jpeg ? PHOTOMETRIC_YCBCR : PHOTOMETRIC_RGB;
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
               indexed                ? PHOTOMETRIC_PALETTE
               : colours == 3         ? for_three
               : frame_.white_is_zero ? PHOTOMETRIC_MINISWHITE
                                      : PHOTOMETRIC_MINISBLACK);
  std::vector<std::uint16_t> extras(samples_ - colours, EXTRASAMPLE_UNSPECIFIED);
  const bool alpha = is_wide(frame_) ? frame_.stored.alpha : frame_.has_alpha();
  if (alpha && frame_.bands_before_alpha < std::ssize(extras))
    extras[frame_.bands_before_alpha] = EXTRASAMPLE_UNASSALPHA;
  if (!extras.empty()) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
  if (!indexed) return;
  const std::size_t count = std::size_t{1} << written_.bits;
  std::vector<std::uint16_t> tables(3 * count);
  for (std::size_t i = 0; i < frame_.palette.size(); ++i) {
    for (std::size_t c = 0; c < 3; ++c) tables[c * count + i] = frame_.palette[i][c];
  }
  TIFFSetField(tiff, TIFFTAG_COLORMAP, tables.data(), &tables[count], &tables[2 * count]);
}

void TiffPacker::choose_compression(const TiffFile& file) const {
  TIFF* tiff = file.get();
  const int usual = written_.bits == 1 && written_.fax ? COMPRESSION_CCITTFAX4 : COMPRESSION_ADOBE_DEFLATE;
  const int scheme = std::array{usual,           COMPRESSION_NONE, COMPRESSION_ADOBE_DEFLATE,
                                COMPRESSION_LZW, COMPRESSION_ZSTD, COMPRESSION_JPEG}
                         .at(static_cast<std::size_t>(options_.compression));
  if (TIFFIsCODECConfigured(scheme) == 0)
    fail(ErrorKind::unsupported, "this libtiff lacks TIFF's compression {}", scheme);
  file.check(TIFFSetField(tiff, TIFFTAG_COMPRESSION, scheme) != 0);
  if (scheme == COMPRESSION_ADOBE_DEFLATE) TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 3);
  if (scheme == COMPRESSION_ZSTD) TIFFSetField(tiff, TIFFTAG_ZSTD_LEVEL, 3);
  if (scheme == COMPRESSION_JPEG) {
    TIFFSetField(tiff, TIFFTAG_JPEGQUALITY, options_.quality);
    TIFFSetField(tiff, TIFFTAG_JPEGTABLESMODE, 0);  // Each block has its own.
    if (samples_ == 1) return;
    const Subsampling subsampling = chosen_subsampling(options_);
    TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, subsampling == Subsampling::s444 ? 1 : 2,
                 subsampling == Subsampling::s420 ? 2 : 1);
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  if (frame_.exact || !is_among(scheme, {COMPRESSION_ADOBE_DEFLATE, COMPRESSION_LZW, COMPRESSION_ZSTD})) return;
  if (holds_whole_numbers() && written_.bits <= 16) {
    TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  } else if (!holds_whole_numbers() && written_.bits == 32 && alone_ && frame_.band_count == 0 && !planar_ &&
             order_ == std::endian::native) {
    // Only for a plain picture: readers of stacks and bands often lack this predictor.
    TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
  }
}

// `first` counts pixels. The row starts as zeros.
void TiffPacker::fill_row(std::span<const SamplePlace> places, std::size_t first, std::size_t count,
                          std::byte* row) const {
  const std::size_t bytes = written_.bits / 8;
  const bool converts = bytes > 0 && (written_.kind != held_.kind || written_.bits != held_.bits);
  if (bytes > 0 && !converts && places[0].step == places.size() * bytes &&
      (frame_.band_count == 0 || places.size() == 1)) {
    std::memcpy(row, places[0].first + first * places[0].step, count * places[0].step);
    return;
  }
  for (std::size_t s = 0; s < places.size(); ++s) {
    const std::byte* from = places[s].first + first * places[s].step;
    for (std::size_t x = 0; x < count; ++x, from += places[s].step) {
      std::byte* to = row + (x * places.size() + s) * written_.bits / 8;
      if (converts) {
        store_sample(with_all_digits(load_sample(from, held_), frame_), written_, to);
      } else if (bytes == 0) {
        *to |= *from << (8 - written_.bits - x * written_.bits % 8);
      } else {
        std::copy_n(from, bytes, to);
      }
    }
  }
}

}  // namespace texflow::io
