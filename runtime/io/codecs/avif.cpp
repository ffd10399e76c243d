#include <avif/avif.h>

#include "runtime/io/codecs/codec.hpp"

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

class AvifReader final : public Reader {
 public:
  explicit AvifReader(ByteSpan file) : decoder_(avifDecoderCreate()) {
    if (!decoder_) throw std::bad_alloc();
    decoder_->strictFlags = AVIF_STRICT_DISABLED;  // They refuse the boxes of older writers, and guard no pixels.
    check(avifDecoderSetIOMemory(decoder_.get(), file.data(), file.size()));
    check(avifDecoderParse(decoder_.get()));
    const avifImage& image = *decoder_->image;

    crop_ = {0, 0, image.width, image.height};
    if ((image.transformFlags & AVIF_TRANSFORM_CLAP) != 0) {
      avifCropRect crop{};
      // As 4:4:4, since the crop is made in RGB and may be odd.
      if (avifCropRectConvertCleanApertureBox(&crop, &image.clap, image.width, image.height, AVIF_PIXEL_FORMAT_YUV444,
                                              &decoder_->diag) == AVIF_FALSE) {
        fail_damaged(FileFormat::avif, decoder_->diag.error);
      }
      crop_ = crop;
    }
    header.size = checked_size(FileFormat::avif, crop_.width, crop_.height);
    const int colours = image.yuvFormat == AVIF_PIXEL_FORMAT_YUV400 ? 1 : 3;
    header.format =
        make_format(image.depth > 8 ? Depth::u16 : Depth::u8, colours + (decoder_->alphaPresent != 0 ? 1 : 0));
    header.frames = decoder_->imageCount;
    header.lossy = image.matrixCoefficients != AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    header.metadata = {{image.icc.data, image.icc.data + image.icc.size},
                       {image.exif.data, image.exif.data + image.exif.size},
                       std::string(as_text({image.xmp.data, image.xmp.size}))};
    orientation = avif_orientation(image);
    warn_of_code_points(*this, image.colorPrimaries, image.transferCharacteristics);
  }

  void read(const DecodeOptions& options, Decoded& decoded) override {
    const Size coded = checked_size(FileFormat::avif, decoder_->image->width, decoder_->image->height);
    check_pixel_count(coded, options.max_pixels);
    check(avifDecoderNextImage(decoder_.get()));
    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, decoder_->image);
    if (checked_size(FileFormat::avif, rgb.width, rgb.height) != coded) {
      fail_damaged(FileFormat::avif, "its frame and its header differ in size");
    }
    const Depth depth = depth_of(header.format);
    Image whole(coded, make_format(depth, header.has_alpha() ? 4 : 3));
    rgb.depth = 8 * sample_bytes(depth);
    rgb.format = header.has_alpha() ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.chromaUpsampling = AVIF_CHROMA_UPSAMPLING_BILINEAR;
    rgb.pixels = whole.row<std::uint8_t>(0);
    rgb.rowBytes = static_cast<std::uint32_t>(whole.pitch());
    check(avifImageYUVToRGB(decoder_->image, &rgb));
    decoded.image = coded == header.size && whole.format() == header.format ? whole : cropped(whole);
  }

 private:
  void check(avifResult result) const {
    if (result == AVIF_RESULT_OK) return;
    if (result == AVIF_RESULT_TRUNCATED_DATA) fail_truncated(FileFormat::avif);
    if (result == AVIF_RESULT_NO_CODEC_AVAILABLE) fail(ErrorKind::unsupported, "this libavif has no AV1 decoder");
    const std::string_view detail = decoder_->diag.error;
    fail_damaged(FileFormat::avif, detail.empty() ? avifResultToString(result) : detail);
  }

  /// Grey comes as RGB, of which the last channels are kept.
  [[nodiscard]] Image cropped(const Image& whole) const {
    Image image(header.size, header.format);
    const std::size_t from = pixel_bytes(whole.format());
    const std::size_t to = pixel_bytes(header.format);
    for (int y = 0; y < header.size.height; ++y) {
      const std::byte* row = whole.row<std::byte>(y + static_cast<int>(crop_.y)) + crop_.x * from;
      for (std::size_t x = 0; x < crop_.width; ++x)
        std::copy_n(row + (x + 1) * from - to, to, image.row<std::byte>(y) + x * to);
    }
    return image;
  }

  Owned<avifDecoder, avifDecoderDestroy> decoder_;
  avifCropRect crop_{};
};

}  // namespace

std::unique_ptr<Reader> open_avif(ByteSpan file) { return std::make_unique<AvifReader>(file); }

}  // namespace texflow::io
