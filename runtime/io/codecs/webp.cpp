#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cmath>

#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/containers/directories.hpp"
#include "runtime/io/containers/owned.hpp"
#include "runtime/io/containers/resolution.hpp"
#include "runtime/io/containers/riff_chunks.hpp"
#include "runtime/io/meaning/animation.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

class WebpReader final : public Reader {
 public:
  WebpReader(ByteSpan file, const DecodeOptions& options)
      : Reader(FileFormat::webp, options), data_{file.data(), file.size()}, demuxer_(WebPDemux(&data_)) {
    if (!holds(file, 8, little_at(file, 4, 4))) fail_truncated(FileFormat::webp);
    check(demuxer_ != nullptr);
    const Size size = checked_size(FileFormat::webp, feature(WEBP_FF_CANVAS_WIDTH), feature(WEBP_FF_CANVAS_HEIGHT));
    animated_ = (feature(WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0;

    std::vector<double> durations;
    bool alpha = false;
    WebPIterator part{};
    const Owned<WebPIterator, WebPDemuxReleaseIterator> owner(&part);
    check(WebPDemuxGetFrame(demuxer_.get(), 1, &part) != 0);
    do {
      WebPBitstreamFeatures features{};
      check(WebPGetFeatures(part.fragment.bytes, part.fragment.size, &features) == VP8_STATUS_OK);
      contents.lossy |= features.format != 2;
      // A later part that is blended uses its alpha to let the last frame through.
      const bool uncovers = part.has_alpha != 0 && (part.frame_num == 1 || part.blend_method == WEBP_MUX_NO_BLEND);
      alpha |= uncovers || part.dispose_method == WEBP_MUX_DISPOSE_BACKGROUND ||
               (part.frame_num == 1 && Size{part.width, part.height} != size);
      durations.push_back(part.duration / 1000.0);
    } while (WebPDemuxNextFrame(&part) != 0);

    for (const double seconds : durations) {
      if (Frame* frame = add_frame(size.width, size.height, alpha ? Format::u8x4 : Format::u8x3))
        frame->seconds = seconds;
    }
    if (animated_) {
      contents.sequence = Sequence::animation;
      contents.plays = static_cast<int>(feature(WEBP_FF_LOOP_COUNT));
    }
    read_webp_metadata(file, contents.frames.front(), contents);
  }

  void read(std::size_t index, Frame& frame) override {
    Image& image = frame.image;
    if (!animated_) {
      const auto decode_into = frame.has_alpha() ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
      check(decode_into(data_.bytes, data_.size, image.row<std::uint8_t>(0), image.byte_count(),
                        static_cast<int>(image.pitch())) != nullptr);
      return;
    }
    if (index == 0) animation_.reset(WebPAnimDecoderNew(&data_, nullptr));
    std::uint8_t* canvas = nullptr;
    int time = 0;
    check(animation_ && WebPAnimDecoderGetNext(animation_.get(), &canvas, &time) != 0);
    const std::size_t channels = channels_of(frame.format);
    const std::span<std::uint8_t> samples = samples_in<std::uint8_t>(image);
    for (std::size_t i = 0; i < samples.size(); i += channels, canvas += 4) std::copy_n(canvas, channels, &samples[i]);
  }

 private:
  static void check(bool succeeded) {
    if (!succeeded) fail_damaged(FileFormat::webp, "its data cannot be decoded");
  }
  [[nodiscard]] std::uint32_t feature(WebPFormatFeature which) const { return WebPDemuxGetI(demuxer_.get(), which); }

  WebPData data_;
  Owned<WebPDemuxer, WebPDemuxDelete> demuxer_;
  Owned<WebPAnimDecoder, WebPAnimDecoderDelete> animation_;
  bool animated_ = false;
};

void check_webp_step(bool succeeded, std::string_view step) {
  if (!succeeded) fail(ErrorKind::file, "cannot encode WebP: libwebp failed to {}", step);
}

Bytes compress_webp(const Image& image, const EncodeOptions& options) {
  WebPConfig config;
  WebPPicture picture;
  check_webp_step(WebPConfigInit(&config) != 0 && WebPPictureInit(&picture) != 0, "start");
  config.quality = static_cast<float>(options.quality);
  if (options.lossless) WebPConfigLosslessPreset(&config, 2);
  config.exact = options.lossless || options.alpha_is_data ? 1 : 0;  // Keeps the colour of transparent pixels.

  WebPMemoryWriter writer;
  WebPMemoryWriterInit(&writer);
  const Owned<WebPMemoryWriter, WebPMemoryWriterClear> writer_owner(&writer);
  const Owned<WebPPicture, WebPPictureFree> picture_owner(&picture);
  picture.use_argb = config.lossless;
  picture.width = image.size().width;
  picture.height = image.size().height;
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &writer;
  const auto take_pixels = image.format() == Format::u8x4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
  check_webp_step(take_pixels(&picture, image.row<std::uint8_t>(0), static_cast<int>(image.pitch())) != 0, "allocate");
  const bool compressed = WebPEncode(&config, &picture) != 0;
  check_webp_step(compressed, fmt::format("compress the image (its error {})", static_cast<int>(picture.error_code)));
  return {writer.mem, writer.mem + writer.size};
}

/// libwebp's own encoder of animations would merge frames that are alike.
void add_webp_frames(WebPMux* mux, const Contents& contents, const EncodeOptions& options) {
  constexpr double longest = (1 << 24) - 1;
  double elapsed = 0;  // In milliseconds, so that rounding does not add up.
  for (std::size_t i = 0; i < contents.frames.size(); ++i) {
    const Rect area = changed_area(contents.frames, i);
    const Bytes part = compress_webp(cut_out(contents.frames[i].image, area), options);
    const double start = std::round(elapsed);
    elapsed += 1000 * contents.frames[i].seconds;
    const WebPMuxFrameInfo info{.bitstream = {part.data(), part.size()},
                                .x_offset = area.x,
                                .y_offset = area.y,
                                .duration = static_cast<int>(std::min(std::round(elapsed) - start, longest)),
                                .id = WEBP_CHUNK_ANMF,
                                .dispose_method = WEBP_MUX_DISPOSE_NONE,
                                .blend_method = WEBP_MUX_NO_BLEND};
    check_webp_step(WebPMuxPushFrame(mux, &info, 1) == WEBP_MUX_OK, "add a frame");
  }
  const WebPMuxAnimParams settings{0, std::min(contents.plays, 0xffff)};
  check_webp_step(WebPMuxSetAnimationParams(mux, &settings) == WEBP_MUX_OK, "animate");
}

}  // namespace

std::unique_ptr<Reader> open_webp(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<WebpReader>(file, options);
}

Bytes write_webp(const Contents& contents, const EncodeOptions& options, Losses& /*losses*/) {
  const Frame& first = contents.frames.front();
  const Owned<WebPMux, WebPMuxDelete> mux(WebPMuxNew());
  if (!mux) throw std::bad_alloc();
  if (contents.frames.size() > 1) {
    add_webp_frames(mux.get(), contents, options);
  } else {
    const Bytes still = compress_webp(first.image, options);
    const WebPData data{still.data(), still.size()};
    check_webp_step(WebPMuxSetImage(mux.get(), &data, 1) == WEBP_MUX_OK, "add the image");
  }
  const auto add = [&](const char* name, ByteSpan bytes) {
    const WebPData chunk{bytes.data(), bytes.size()};
    return bytes.empty() || WebPMuxSetChunk(mux.get(), name, &chunk, 1) == WEBP_MUX_OK;
  };
  WebPData whole{};
  const Owned<WebPData, WebPDataClear> owner(&whole);
  check_webp_step(add("ICCP", first.colour.icc) &&
                      add("EXIF", serialize_exif(exif_with_resolution(first.metadata, false))) &&
                      add("XMP ", as_bytes(first.metadata.xmp)) && WebPMuxAssemble(mux.get(), &whole) == WEBP_MUX_OK,
                  "add the metadata");
  return {whole.bytes, whole.bytes + whole.size};
}

}  // namespace texflow::io
