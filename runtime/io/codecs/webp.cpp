#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "runtime/io/byte_order.hpp"
#include "runtime/io/codecs/codec.hpp"

namespace texflow::io {
namespace {

class WebpReader final : public Reader {
 public:
  explicit WebpReader(ByteSpan file) : data_{file.data(), file.size()}, demuxer_(WebPDemux(&data_)) {
    if (!holds(file, 8, number_at(file, 4, 4, std::endian::little))) fail_truncated(FileFormat::webp);
    WebPIterator frame{};
    WebPBitstreamFeatures features{};
    check(demuxer_ && WebPDemuxGetFrame(demuxer_.get(), 1, &frame) != 0 &&
          WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &features) == VP8_STATUS_OK);
    header.size = checked_size(FileFormat::webp, feature(WEBP_FF_CANVAS_WIDTH), feature(WEBP_FF_CANVAS_HEIGHT));
    const bool fills_canvas = Size{frame.width, frame.height} == header.size;
    header.format = frame.has_alpha != 0 || !fills_canvas ? Format::u8x4 : Format::u8x3;
    header.frames = frame.num_frames;
    header.lossy = features.format != 2;
    WebPDemuxReleaseIterator(&frame);

    append(header.metadata.exif, chunk("EXIF"));
    append(header.metadata.icc, chunk("ICCP"));
    header.metadata.xmp = as_text(chunk("XMP "));
  }

  void read(const DecodeOptions& /*options*/, Decoded& decoded) override {
    if ((feature(WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0) {
      decoded.image = adapt(first_frame(), header.format, {});
      return;
    }
    Image& image = decoded.image = Image(header.size, header.format);
    const auto decode_into = header.has_alpha() ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    check(decode_into(data_.bytes, data_.size, image.row<std::uint8_t>(0), image.byte_count(),
                      static_cast<int>(image.pitch())) != nullptr);
  }

 private:
  static void check(bool succeeded) {
    if (!succeeded) fail_damaged(FileFormat::webp, "its data cannot be decoded");
  }
  [[nodiscard]] std::uint32_t feature(WebPFormatFeature which) const { return WebPDemuxGetI(demuxer_.get(), which); }

  [[nodiscard]] ByteSpan chunk(const char* name) const {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(demuxer_.get(), name, 1, &found);
    const ByteSpan bytes(found.chunk.bytes, found.chunk.size);
    WebPDemuxReleaseChunkIterator(&found);
    return bytes;
  }

  [[nodiscard]] Image first_frame() const {
    const Owned<WebPAnimDecoder, WebPAnimDecoderDelete> decoder(WebPAnimDecoderNew(&data_, nullptr));
    std::uint8_t* canvas = nullptr;
    int time = 0;
    check(decoder && WebPAnimDecoderGetNext(decoder.get(), &canvas, &time) != 0);
    Image image(header.size, Format::u8x4);
    std::copy_n(canvas, image.byte_count(), image.row<std::uint8_t>(0));
    return image;
  }

  WebPData data_;
  Owned<WebPDemuxer, WebPDemuxDelete> demuxer_;
};

void check_webp_step(bool succeeded, std::string_view step) {
  if (!succeeded) fail(ErrorKind::file, "cannot encode WebP: libwebp failed to {}", step);
}

Bytes with_webp_metadata(ByteSpan file, const Metadata& metadata) {
  const WebPData bare{file.data(), file.size()};
  const Owned<WebPMux, WebPMuxDelete> mux(WebPMuxCreate(&bare, 0));
  const auto add = [&](const char* name, ByteSpan bytes) {
    const WebPData chunk{bytes.data(), bytes.size()};
    return bytes.empty() || WebPMuxSetChunk(mux.get(), name, &chunk, 0) == WEBP_MUX_OK;
  };
  WebPData whole{};
  const Owned<WebPData, WebPDataClear> owner(&whole);
  check_webp_step(mux && add("ICCP", metadata.icc) && add("EXIF", metadata.exif) &&
                      add("XMP ", as_bytes(metadata.xmp)) && WebPMuxAssemble(mux.get(), &whole) == WEBP_MUX_OK,
                  "add the metadata");
  return {whole.bytes, whole.bytes + whole.size};
}

}  // namespace

std::unique_ptr<Reader> open_webp(ByteSpan file) { return std::make_unique<WebpReader>(file); }

Encoded write_webp(const Image& image, const EncodeOptions& options, const Metadata& metadata) {
  WebPConfig config;
  WebPPicture picture;
  check_webp_step(WebPConfigInit(&config) != 0 && WebPPictureInit(&picture) != 0, "start");
  config.quality = static_cast<float>(options.quality);
  if (options.lossless) {
    WebPConfigLosslessPreset(&config, 2);
    config.exact = 1;  // Keeps the colour of transparent pixels.
  }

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
  return {with_webp_metadata({writer.mem, writer.size}, metadata)};
}

}  // namespace texflow::io
