#include <avif/avif.h>

#include <cmath>

#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/containers/directories.hpp"
#include "runtime/io/containers/heif_boxes.hpp"
#include "runtime/io/containers/owned.hpp"
#include "runtime/io/containers/resolution.hpp"
#include "runtime/io/meaning/fitting.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

/// AVIF turns anticlockwise, and then mirrors.
int avif_orientation(const avifImage& image) {
#if AVIF_VERSION_MAJOR >= 1
  const int axis = image.imir.axis;
#else
  const int axis = image.imir.mode;
#endif
  constexpr std::array<std::array<int, 4>, 3> orientations = {{{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}}};
  const int mirror = (image.transformFlags & AVIF_TRANSFORM_IMIR) != 0 ? 1 + axis % 2 : 0;
  const int turns = (image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle % 4 : 0;
  return orientations[mirror][turns];
}

/// libavif's view of RGB or RGBA pixels.
avifRGBImage avif_pixels(const avifImage& coded, const Image& image) {
  avifRGBImage rgb;
  avifRGBImageSetDefaults(&rgb, &coded);
  rgb.depth = 8 * sample_bytes(depth_of(image.format()));
  rgb.format = has_alpha(image.format()) ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
  rgb.chromaUpsampling = AVIF_CHROMA_UPSAMPLING_BILINEAR;
  rgb.pixels = const_cast<std::uint8_t*>(image.row<std::uint8_t>(0));
  rgb.rowBytes = static_cast<std::uint32_t>(image.pitch());
  return rgb;
}

Format as_colour(Format format) { return make_format(depth_of(format), has_alpha(format) ? 4 : 3); }

class AvifReader final : public Reader {
 public:
  AvifReader(ByteSpan file, const DecodeOptions& options)
      : Reader(FileFormat::avif, options), decoder_(avifDecoderCreate()) {
    if (!decoder_) throw std::bad_alloc();
    const HeifSummary summary = account_for_boxes(file, contents);
    decoder_->strictFlags = AVIF_STRICT_DISABLED;  // They refuse the boxes of older writers, and guard no pixels.
    decoder_->imageDimensionLimit = 0;
    check(avifDecoderSetIOMemory(decoder_.get(), file.data(), file.size()));
    if (summary.has_tracks) decoder_->requestedSource = AVIF_DECODER_SOURCE_TRACKS;
    check(avifDecoderParse(decoder_.get()));
    const avifImage& image = *decoder_->image;
    coded_ = checked_size(FileFormat::avif, image.width, image.height);
    check_pixel_count(coded_, max_pixels());
    find_crop(image);
    if (!summary.other_pictures.empty())
      lose(contents.losses, Loss::Kind::content, "the pictures beside its primary one");
    contents.lossy = image.matrixCoefficients != AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    if (decoder_->imageCount > 1) contents.sequence = Sequence::animation;
#if AVIF_VERSION_MAJOR >= 1
    contents.plays = std::max(decoder_->repetitionCount + 1, 0);
#endif

    const int colours = image.yuvFormat == AVIF_PIXEL_FORMAT_YUV400 ? 1 : 3;
    const Format format =
        make_format(image.depth > 8 ? Depth::u16 : Depth::u8, colours + (decoder_->alphaPresent != 0 ? 1 : 0));
    for (int i = 0; i < std::max(decoder_->imageCount, 1); ++i) {
      Frame* frame = add_frame(crop_.width, crop_.height, format);
      if (frame == nullptr) continue;
      frame->orientation = avif_orientation(image);
      frame->stored.bits = image.depth > 8 ? static_cast<int>(image.depth) : 0;
      avifImageTiming timing{};
      if (decoder_->imageCount > 1) check(avifDecoderNthImageTiming(decoder_.get(), i, &timing));
      frame->seconds = timing.duration;
    }
    read_metadata(image, contents.frames.front());
  }

  void read(std::size_t /*index*/, Frame& frame) override {
    check(avifDecoderNextImage(decoder_.get()));
    if (checked_size(FileFormat::avif, decoder_->image->width, decoder_->image->height) != coded_) {
      fail_damaged(FileFormat::avif, "its frame and its header differ in size");
    }
    const bool direct = coded_ == frame.image.size() && frame.format == as_colour(frame.format);
    const Image whole = direct ? frame.image : Image(coded_, as_colour(frame.format));
    avifRGBImage rgb = avif_pixels(*decoder_->image, whole);
    check(avifImageYUVToRGB(decoder_->image, &rgb));
    if (!direct) crop_into(whole, frame.image);
  }

 private:
  void check(avifResult result) const {
    if (result == AVIF_RESULT_OK) return;
    if (result == AVIF_RESULT_TRUNCATED_DATA) fail_truncated(FileFormat::avif);
    if (result == AVIF_RESULT_NO_CODEC_AVAILABLE) fail(ErrorKind::unsupported, "this libavif has no AV1 decoder");
    const std::string_view detail = decoder_->diag.error;
    if (mentions(detail, "too large") || mentions(detail, "Exceeded")) {
      fail(ErrorKind::limit, "it is beyond libavif's limit of {} pixels or {} frames: {}", decoder_->imageSizeLimit,
           decoder_->imageCountLimit, printable(detail, 200));
    }
    fail_damaged(FileFormat::avif, detail.empty() ? avifResultToString(result) : detail);
  }

  void find_crop(const avifImage& image) {
    crop_ = {0, 0, image.width, image.height};
    // As 4:4:4, since the crop is made in RGB and may be odd.
    if ((image.transformFlags & AVIF_TRANSFORM_CLAP) != 0 &&
        avifCropRectConvertCleanApertureBox(&crop_, &image.clap, image.width, image.height, AVIF_PIXEL_FORMAT_YUV444,
                                            &decoder_->diag) == AVIF_FALSE) {
      fail_damaged(FileFormat::avif, decoder_->diag.error);
    }
  }

  void read_metadata(const avifImage& image, Frame& frame) {
    set_heif_colour(frame, {image.icc.data, image.icc.size},
                    CodePoints{image.colorPrimaries, image.transferCharacteristics});
    read_exif_block({image.exif.data, image.exif.size}, frame, contents);
    frame.metadata.xmp = as_text({image.xmp.data, image.xmp.size});
    if ((image.transformFlags & AVIF_TRANSFORM_PASP) != 0 && image.pasp.hSpacing != image.pasp.vSpacing) {
      frame.metadata.resolution = {1.0 * image.pasp.vSpacing, 1.0 * image.pasp.hSpacing, Resolution::Unit::none};
    }
  }

  /// Grey comes as RGB, of which the last channels are kept.
  void crop_into(const Image& whole, Image& image) const {
    const std::size_t from = pixel_bytes(whole.format());
    const std::size_t to = pixel_bytes(image.format());
    for (int y = 0; y < image.size().height; ++y) {
      const std::byte* row = whole.row<std::byte>(y + static_cast<int>(crop_.y)) + crop_.x * from;
      for (std::size_t x = 0; x < crop_.width; ++x) {
        std::copy_n(row + (x + 1) * from - to, to, image.row<std::byte>(y) + x * to);
      }
    }
  }

  Owned<avifDecoder, avifDecoderDestroy> decoder_;
  Size coded_;
  avifCropRect crop_{};
};

void check_avif_step(avifResult result) {
  if (result == AVIF_RESULT_NO_CODEC_AVAILABLE) fail(ErrorKind::unsupported, "this libavif has no AV1 encoder");
  if (result != AVIF_RESULT_OK) fail(ErrorKind::file, "cannot encode AVIF: {}", avifResultToString(result));
}

/// These calls return a result only from libavif 1.0.
template <class Set>
void set_avif_block(Set set, avifImage* image, ByteSpan block) {
  if (block.empty()) return;
  if constexpr (std::is_void_v<decltype(set(image, nullptr, 0))>) {
    set(image, block.data(), block.size());
  } else {
    check_avif_step(set(image, block.data(), block.size()));
  }
}

/// `first` gives the colour space and the metadata.
Owned<avifImage, avifImageDestroy> avif_image_of(const Frame& frame, const Frame& first, const EncodeOptions& options) {
  const bool grey = colour_channels(frame.format) == 1;
  const Subsampling subsampling = options.lossless ? Subsampling::s444 : chosen_subsampling(options);
  const avifPixelFormat layout = grey                               ? AVIF_PIXEL_FORMAT_YUV400
                                 : subsampling == Subsampling::s444 ? AVIF_PIXEL_FORMAT_YUV444
                                 : subsampling == Subsampling::s422 ? AVIF_PIXEL_FORMAT_YUV422
                                                                    : AVIF_PIXEL_FORMAT_YUV420;
  const int bits = depth_of(frame.format) == Depth::u8 ? 8 : avif_bits(first, options);
  Owned<avifImage, avifImageDestroy> image(avifImageCreate(frame.size.width, frame.size.height, bits, layout));
  if (!image) throw std::bad_alloc();
  constexpr CodePoints unspecified{2, 2};
  const CodePoints points = first.colour.code_points.value_or(first.colour.icc.empty() ? CodePoints{} : unspecified);
  image->colorPrimaries = static_cast<avifColorPrimaries>(points.primaries);
  image->transferCharacteristics = static_cast<avifTransferCharacteristics>(points.transfer);
  image->matrixCoefficients = options.lossless && !grey ? AVIF_MATRIX_COEFFICIENTS_IDENTITY
                              : points.primaries == 9   ? AVIF_MATRIX_COEFFICIENTS_BT2020_NCL
                                                        : AVIF_MATRIX_COEFFICIENTS_BT601;
  image->yuvRange = AVIF_RANGE_FULL;
  if (&frame == &first) {
    set_avif_block(avifImageSetProfileICC, image.get(), first.colour.icc);
    set_avif_block(avifImageSetMetadataExif, image.get(), serialize_exif(exif_with_resolution(first.metadata, false)));
    set_avif_block(avifImageSetMetadataXMP, image.get(), as_bytes(first.metadata.xmp));
  }
  const Image colours = adapt(frame.image, as_colour(frame.format));
  const avifRGBImage rgb = avif_pixels(*image, colours);
  check_avif_step(avifImageRGBToYUV(image.get(), &rgb));
  return image;
}

}  // namespace

std::unique_ptr<Reader> open_avif(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<AvifReader>(file, options);
}

Bytes write_avif(const Contents& contents, const EncodeOptions& options, [[maybe_unused]] Losses& losses) {
  const Owned<avifEncoder, avifEncoderDestroy> encoder(avifEncoderCreate());
  if (!encoder) throw std::bad_alloc();
  const bool animated = contents.frames.size() > 1;
  encoder->speed = 8;  // Of 10. Slower ones take several times as long, for a few percent.
  encoder->timescale = 1000;
#if AVIF_VERSION_MAJOR >= 1
  encoder->quality = encoder->qualityAlpha = options.lossless ? AVIF_QUALITY_LOSSLESS : std::min(options.quality, 99);
  encoder->repetitionCount = contents.plays - 1;
#else
  const int quantizer =
      options.lossless ? AVIF_QUANTIZER_LOSSLESS : ((100 - std::min(options.quality, 99)) * 63 + 50) / 100;
  encoder->minQuantizer = encoder->maxQuantizer = encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = quantizer;
  if (animated && contents.plays != 0) lose_metadata(losses, "how often it plays, which needs libavif 1.0");
#endif
  for (const Frame& frame : contents.frames) {
    const auto image = avif_image_of(frame, contents.frames.front(), options);
    check_avif_step(avifEncoderAddImage(encoder.get(), image.get(), std::max(std::lround(1000 * frame.seconds), 1L),
                                        animated ? AVIF_ADD_IMAGE_FLAG_NONE : AVIF_ADD_IMAGE_FLAG_SINGLE));
  }
  avifRWData output{};
  const Owned<avifRWData, avifRWDataFree> owner(&output);
  check_avif_step(avifEncoderFinish(encoder.get(), &output));
  return {output.data, output.data + output.size};
}

}  // namespace texflow::io
