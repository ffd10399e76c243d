#include <cstring>
#include <utility>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/tiff_blocks.hpp"
#include "runtime/io/codecs/tiff_deflate.hpp"
#include "runtime/io/containers/tiff_pages.hpp"
#include "runtime/io/meaning/exact.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

/// How a page's samples make a frame.
struct TiffMeaning {
  int photometric = 0;
  int colours = 0;  ///< 0 if libtiff converts them.
  StoredSamples stored;
  std::optional<int> alpha;  ///< Among the extra samples.
  bool premultiplied = false;
  std::optional<double> no_data;
  int rows_at_once = 1;
};

/// Brings unsigned samples of so many bits to the full range. `inverted` is for the first channel.
template <class Sample>
void stretch_samples(Image& image, int bits, bool inverted) {
  constexpr std::uint32_t full = std::numeric_limits<Sample>::max();
  const std::span<Sample> samples = samples_in<Sample>(image);
  if (const std::uint32_t top = (1U << bits) - 1; top != full) {
    for (Sample& sample : samples) sample = static_cast<Sample>(rescaled(sample, top, full));
  }
  for (std::size_t i = 0; inverted && i < samples.size(); i += channels_of(image.format())) {
    samples[i] = static_cast<Sample>(full - samples[i]);
  }
}

class TiffReader final : public Reader {
 public:
  TiffReader(ByteSpan bytes, const DecodeOptions& options)
      : Reader(FileFormat::tiff, options), pages_(read_tiff_pages(bytes, contents)), file_(bytes) {
    if (pages_.size() > 1) contents.sequence = Sequence::pages;
    for (std::size_t i = 0; i < (options.first_frame ? 1 : pages_.size()); ++i) add_page(pages_[i]);
    contents.frames_in_file = static_cast<int>(pages_.size());
  }

  [[nodiscard]] bool has_inks(std::size_t index) const override {
    return meanings_[index].photometric == PHOTOMETRIC_SEPARATED;
  }

  [[nodiscard]] std::string why_whole(std::size_t index) const override {
    return meanings_[index].colours == 0 ? "it is a TIFF in Lab, LogLuv, or YCbCr without JPEG" : "";
  }
  [[nodiscard]] int rows_at_once(std::size_t index) const override { return meanings_[index].rows_at_once; }

  void read(std::size_t index, Frame& frame) override { read_rows(index, 0, frame); }

  void read_rows(std::size_t index, int top, Frame& frame) override {
    const TiffPage& page = pages_[index];
    if (blocks_page_ != index) finish_rows();
    if (std::exchange(blocks_page_, index) != index) blocks_.reset();
    if (!blocks_) select(file_, page);
    const TiffMeaning& meaning = meanings_[index];
    if (meaning.colours == 0) return read_converted(frame.image);

    const Depth depth = depth_of(frame.format);
    const int bytes = is_wide(frame) ? pixel_bytes(frame.format) : sample_bytes(depth);
    const bool indexed = meaning.photometric == PHOTOMETRIC_PALETTE;
    Image image = indexed           ? index_image(frame)
                  : has_inks(index) ? Image(frame.image.size(), make_format(depth, 4))
                                    : frame.image;
    std::vector<SamplePlace> places =
        sample_places(image, frame.bands, has_inks(index) || is_wide(frame) ? 0 : frame.bands_before_alpha, bytes);
    if (has_inks(index) && meaning.alpha) {
      places.insert(places.begin() + 4 + *meaning.alpha, sample_places(frame.image, {}, 0, bytes).back());
    }
    if (!blocks_) {
      const TiffSamples samples{meaning.stored, is_wide(frame) ? Depth::u16 : depth, bytes, meaning.no_data,
                                page.shift};
      blocks_.emplace(
          file_, mapped(), samples, [&page](const TiffFile& file) { select(file, page); }, contents);
    }
    blocks_->read(top, image.size().height, places);

    if (indexed) return finish_indices(image, frame);
    const bool stretches = meaning.stored.kind == StoredSamples::Kind::unsigned_integer && meaning.stored.bits <= 16;
    if (stretches && !frame.exact) {
      const auto stretch = depth == Depth::u8 ? stretch_samples<std::uint8_t> : stretch_samples<std::uint16_t>;
      stretch(image, meaning.stored.bits, meaning.photometric == PHOTOMETRIC_MINISWHITE);
      for (Image& band : frame.bands) stretch(band, meaning.stored.bits, false);
    }
    if (has_inks(index)) convert_inks(index, image, frame.image);
    if (meaning.premultiplied && frame.has_alpha() && !has_inks(index) && frame.white == 0) unpremultiply(frame.image);
  }

  void finish_rows() override {
    if (blocks_) blocks_->finish();
  }

 private:
  [[nodiscard]] int short_field(std::uint32_t tag) const { return file_.field<std::uint16_t>(tag); }
  [[nodiscard]] bool is_planar() const {
    return short_field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE && short_field(TIFFTAG_SAMPLESPERPIXEL) > 1;
  }

  /// Returns the photometric interpretation of the samples that libtiff will give.
  static int select(const TiffFile& file, const TiffPage& page) {
    const auto field = [&](std::uint32_t tag) { return file.field<std::uint16_t>(tag); };
    if (TIFFCurrentDirOffset(file.get()) != page.directory)
      file.check(TIFFSetSubDirectory(file.get(), page.directory) != 0);
    const int samples = field(TIFFTAG_SAMPLESPERPIXEL);
    const int photometric =
        file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (photometric != PHOTOMETRIC_YCBCR || field(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG ||
        (field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE && samples > 1))
      return photometric;
    TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    return PHOTOMETRIC_RGB;
  }

  [[nodiscard]] StoredSamples stored_samples() const {
    using Kind = StoredSamples::Kind;
    const int kind = short_field(TIFFTAG_SAMPLEFORMAT);
    const int bits = short_field(TIFFTAG_BITSPERSAMPLE);
    const bool whole = is_among(bits, {8, 16, 32, 64});
    if (kind == SAMPLEFORMAT_IEEEFP && whole && bits > 8) return {Kind::floating, bits, is_planar()};
    if (kind == SAMPLEFORMAT_INT && whole) return {Kind::signed_integer, bits, is_planar()};
    if ((kind == SAMPLEFORMAT_UINT || kind == SAMPLEFORMAT_VOID) && (whole || (bits >= 1 && bits < 16))) {
      const bool fax = is_among(short_field(TIFFTAG_COMPRESSION),
                                {COMPRESSION_CCITTRLE, COMPRESSION_CCITT_T4, COMPRESSION_CCITT_T6});
      return {Kind::unsigned_integer, bits, is_planar(), fax};
    }
    fail(ErrorKind::unsupported, "a TIFF of {}-bit {} samples is not read", bits,
         kind == SAMPLEFORMAT_IEEEFP                             ? "float"
         : kind == SAMPLEFORMAT_UINT || kind == SAMPLEFORMAT_INT ? "integer"
                                                                 : "complex");
  }

  static Depth depth_for(StoredSamples stored) {
    if (stored.kind == StoredSamples::Kind::floating || stored.bits > 16) return Depth::f32;
    return stored.kind == StoredSamples::Kind::signed_integer ? Depth::s16 : stored.bits > 8 ? Depth::u16 : Depth::u8;
  }

  void find_alpha(TiffMeaning& meaning, int extras) const {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (int i = 0; i < count && !meaning.alpha; ++i) {
      const int place = extras - count + i;  // The list is of the last samples.
      if (place < 0 || kinds[i] == EXTRASAMPLE_UNSPECIFIED) continue;
      meaning.alpha = place;
      meaning.premultiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
    }
  }

  void add_page(TiffPage& page) {
    TiffMeaning meaning{.photometric = select(file_, page)};
    const int compression = short_field(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0)
      fail(ErrorKind::unsupported, "this libtiff lacks TIFF's compression {}", compression);
    contents.lossy |= compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG;
    meaning.no_data = decimal_in(terminated(take_field(page.exif.image, tag::no_data)));
    switch (meaning.photometric) {
      case PHOTOMETRIC_MINISWHITE:
      case PHOTOMETRIC_MINISBLACK:
      case PHOTOMETRIC_PALETTE: meaning.colours = 1; break;
      case PHOTOMETRIC_RGB: meaning.colours = 3; break;
      case PHOTOMETRIC_SEPARATED: meaning.colours = 4; break;
      default: break;
    }
    Frame& frame = meaning.colours == 0 ? add_converted(meaning) : add_samples(meaning);
    frame.metadata.exif = std::move(page.exif);
    meaning.rows_at_once = TiffGrid(file_).rows_at_once();
    meanings_.push_back(meaning);
  }

  Frame& add_sized(Format format, int bands) {
    return *add_frame(file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), file_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                      format, bands);
  }

  Frame& add_converted(const TiffMeaning& meaning) {
    if (meaning.photometric != PHOTOMETRIC_YCBCR || short_field(TIFFTAG_BITSPERSAMPLE) > 8 ||
        short_field(TIFFTAG_SAMPLESPERPIXEL) > 3) {
      lose(contents.losses, Loss::Kind::content, "its samples that are not RGB, and are read as opaque 8-bit RGB");
    }
    return add_sized(Format::u8x3, 0);
  }

  Frame& add_samples(TiffMeaning& meaning) {
    const StoredSamples stored = meaning.stored = stored_samples();
    const Depth depth = depth_for(stored);
    const int samples = short_field(TIFFTAG_SAMPLESPERPIXEL);
    const bool indexed = meaning.photometric == PHOTOMETRIC_PALETTE;
    const bool inks = meaning.photometric == PHOTOMETRIC_SEPARATED;
    if (samples < meaning.colours) fail_damaged(FileFormat::tiff, "it has too few samples for its colours");
    if (((indexed || inks) && depth > Depth::u16) ||
        (inks && (stored.bits % 8 != 0 || short_field(TIFFTAG_INKSET) != INKSET_CMYK))) {
      fail(ErrorKind::unsupported, "a TIFF of {} and {}-bit samples of this kind is not read",
           indexed ? "a palette" : "inks", stored.bits);
    }
    if (indexed) return add_indexed(meaning, samples);

    find_alpha(meaning, samples - meaning.colours);
    const bool plain_float = stored.kind == StoredSamples::Kind::floating && stored.bits <= 32;
    if (exact() && stored.bits > 16 && !plain_float) return add_wide(meaning, samples);

    const int alphas = meaning.alpha ? 1 : 0;
    Frame& frame =
        add_sized(make_format(depth, std::min(meaning.colours, 3) + alphas), samples - meaning.colours - alphas);
    frame.bands_before_alpha = meaning.alpha.value_or(0);
    frame.stored = stored;
    if (plain_float || (depth != Depth::f32 && stored.bits == 8 * sample_bytes(depth))) frame.stored.bits = 0;
    if (stored.kind != StoredSamples::Kind::floating && depth > Depth::u16 && stored.bits != 16) {
      frame.white = stored.bits == 8 ? 255 : 65535;  // So a format of integers gets the same numbers.
    }
    const bool inverted = meaning.photometric == PHOTOMETRIC_MINISWHITE;
    const bool stretched = depth <= Depth::u16 && !exact();
    frame.white_is_zero = inverted && !stretched;
    if (!inks) frame.no_data = meaning.no_data;
    if (frame.no_data && stretched && (inverted || frame.stored.bits != 0)) {
      const double level = std::round(*frame.no_data * full_scale(depth) / ((1 << stored.bits) - 1));
      frame.no_data = inverted ? full_scale(depth) - level : level;
    }
    return frame;
  }

  Frame& add_wide(TiffMeaning& meaning, int samples) {
    if (meaning.premultiplied) lose(contents.losses, Loss::Kind::content, "the mark of its alpha as premultiplied");
    Frame& frame = add_sized(meaning.stored.bits == 32 ? Format::u16x2 : Format::u16x4, samples - 1);
    frame.stored = meaning.stored;
    frame.stored.rgb = meaning.colours == 3;
    frame.stored.alpha = meaning.alpha.has_value();
    frame.bands_before_alpha = meaning.alpha.value_or(0);
    frame.white_is_zero = meaning.photometric == PHOTOMETRIC_MINISWHITE;
    frame.no_data = meaning.no_data;
    return frame;
  }

  Frame& add_indexed(const TiffMeaning& meaning, int samples) {
    if (samples > 1) lose(contents.losses, Loss::Kind::content, "the channels beside its palette");
    std::array<const std::uint16_t*, 3> tables{};
    file_.check(TIFFGetField(file_.get(), TIFFTAG_COLORMAP, tables.data(), &tables[1], &tables[2]) != 0);
    Palette palette(std::size_t{1} << meaning.stored.bits);
    for (std::size_t i = 0; i < palette.size(); ++i)
      palette[i] = {tables[0][i], tables[1][i], tables[2][i], opaque_entry};
    // Some writers put 8-bit colours in the table.
    if (std::ranges::all_of(palette, [](const auto& colour) { return (colour[0] | colour[1] | colour[2]) < 256; })) {
      for (auto& colour : palette) colour = palette_entry(colour[0], colour[1], colour[2]);
    }
    const double hole = meaning.no_data.value_or(-1);
    if (!exact() && hole >= 0 && hole < static_cast<double>(palette.size()))
      palette[static_cast<std::size_t>(hole)][3] = 0;
    Frame& frame = add_sized(Format::u8x1, 0);
    set_palette(frame, std::move(palette), meaning.stored.bits);
    if (exact()) frame.no_data = meaning.no_data;
    return frame;
  }

  /// YCbCr, Lab and LogLuv, which libtiff turns into 8-bit RGB.
  void read_converted(Image& image) {
    std::array<char, 1024> reason{};
    if (TIFFRGBAImageOK(file_.get(), reason.data()) == 0) fail(ErrorKind::unsupported, "TIFF: {}", reason.data());
    Image rgba(image.size(), Format::u8x4);
    file_.check(TIFFReadRGBAImageOriented(file_.get(), image.size().width, image.size().height,
                                          rgba.row<std::uint32_t>(0), short_field(TIFFTAG_ORIENTATION), 1) != 0);
    check_deflated_blocks(file_);
    paste(adapt(rgba, Format::u8x3), image);
  }

  std::vector<TiffPage> pages_;
  TiffFile file_;
  std::vector<TiffMeaning> meanings_;
  std::optional<TiffBlockReader> blocks_;
  std::size_t blocks_page_ = 0;
};

}  // namespace

std::unique_ptr<Reader> open_tiff(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<TiffReader>(file, options);
}

}  // namespace texflow::io
