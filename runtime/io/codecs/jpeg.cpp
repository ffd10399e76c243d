#include <cstdlib>
#include <utility>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/codecs/jpeg_source.hpp"
#include "runtime/io/containers/jpeg_segments.hpp"
#include "runtime/io/meaning/fitting.hpp"

namespace texflow::io {
namespace {

class JpegReader final : public Reader {
 public:
  JpegReader(ByteSpan file, const DecodeOptions& options) : Reader(FileFormat::jpeg, options), file_(file) {
    contents.lossy = true;
    const JpegParts parts = split_jpeg(file);
    add_picture(file.first(parts.end), parts);
    for (const ByteSpan view : read_jpeg_trailer(parts, file, contents)) {
      contents.sequence = Sequence::pages;
      options.first_frame ? void(++contents.frames_in_file) : add_picture(view, split_jpeg(view));
    }
  }

  [[nodiscard]] bool shrinks() const override { return true; }
  [[nodiscard]] bool has_inks(std::size_t index) const override { return pictures_[index].inks; }

  void read(std::size_t index, Frame& frame) override {
    const std::unique_ptr<JpegSource> source =
        index == 0 ? std::move(first_) : std::make_unique<JpegSource>(pictures_[index].bytes);
    jpeg_decompress_struct& info = source->info;
    info.scale_num = 1;
    info.scale_denom = frame.shrink;
    jpeg_start_decompress(&info);
    Image image = has_inks(index) ? Image(frame.image.size(), Format::u8x4) : frame.image;
    if (image.size() != Size{static_cast<int>(info.output_width), static_cast<int>(info.output_height)}) {
      fail(ErrorKind::unsupported, "this libjpeg does not shrink by {}", frame.shrink);
    }
    std::vector<JSAMPROW> rows(info.output_height);
    for (int y = 0; y < image.size().height; ++y) rows[y] = image.row<JSAMPLE>(y);
    while (info.output_scanline < info.output_height) {
      jpeg_read_scanlines(&info, &rows[info.output_scanline], info.output_height - info.output_scanline);
    }
    const bool inverted = info.saw_Adobe_marker != 0;  // Adobe stores inks so.
    source->finish();
    if (!source->warning.empty()) note_quirk(contents, source->warning);
    if (!has_inks(index)) return;
    if (inverted) std::for_each(image.data(), image.data() + image.byte_count(), [](std::byte& ink) { ink = ~ink; });
    convert_inks(index, image, frame.image);
  }

 private:
  void add_picture(ByteSpan bytes, const JpegParts& parts) {
    auto source = std::make_unique<JpegSource>(bytes);
    const jpeg_decompress_struct& info = source->info;
    if (info.out_color_space == JCS_UNKNOWN) {
      fail(ErrorKind::unsupported, "a JPEG of {} components is not read", info.num_components);
    }
    Frame& frame =
        *add_frame(info.image_width, info.image_height, info.num_components == 1 ? Format::u8x1 : Format::u8x3);
    pictures_.push_back({bytes, info.out_color_space == JCS_CMYK});
    read_jpeg_metadata(parts, file_, frame, contents);
    if (!source->warning.empty()) note_quirk(contents, std::exchange(source->warning, {}));
    if (!first_) first_ = std::move(source);
  }

  struct Picture {
    ByteSpan bytes;
    bool inks;
  };
  ByteSpan file_;
  std::vector<Picture> pictures_;
  std::unique_ptr<JpegSource> first_;
};

/// A compressor that writes into memory. libjpeg replaces the buffer if it proves too small.
class JpegSink {
 public:
  explicit JpegSink(std::size_t expected_bytes)
      : first_(std::make_unique_for_overwrite<std::uint8_t[]>(expected_bytes)),
        buffer_(first_.get()),
        size_(expected_bytes) {
    info.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr common) {
      fail(ErrorKind::file, "cannot encode JPEG: {}", jpeg_message(common));
    };
    errors_.emit_message = [](j_common_ptr, int) {};
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &buffer_, &size_);
  }
  ~JpegSink() {
    info.dest->term_destination(&info);  // After an error, only this tells where the buffer is.
    if (buffer_ != first_.get()) std::free(buffer_);
    jpeg_destroy_compress(&info);
  }
  JpegSink(const JpegSink&) = delete;
  JpegSink& operator=(const JpegSink&) = delete;

  [[nodiscard]] ByteSpan bytes() const { return {buffer_, size_}; }
  jpeg_compress_struct info{};

 private:
  jpeg_error_mgr errors_{};
  std::unique_ptr<std::uint8_t[]> first_;
  std::uint8_t* buffer_;
  unsigned long size_;
};

}  // namespace

std::unique_ptr<Reader> open_jpeg(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<JpegReader>(file, options);
}

Bytes write_jpeg(const Contents& contents, const EncodeOptions& options, Losses& losses) {
  const Image& image = contents.frames.front().image;
  JpegSink sink(pixel_count(image.size()) / 2 + 4096);
  jpeg_compress_struct& info = sink.info;
  info.image_width = image.size().width;
  info.image_height = image.size().height;
  info.input_components = channels_of(image.format());
  info.in_color_space = info.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&info);
  jpeg_set_quality(&info, options.quality, TRUE);
  const Subsampling subsampling = info.input_components == 1 ? Subsampling::s444 : chosen_subsampling(options);
  info.comp_info[0].h_samp_factor = subsampling == Subsampling::s444 ? 1 : 2;
  info.comp_info[0].v_samp_factor = subsampling == Subsampling::s420 ? 2 : 1;

  std::vector<JSAMPROW> rows(info.image_height);
  for (int y = 0; y < image.size().height; ++y) rows[y] = const_cast<JSAMPLE*>(image.row<JSAMPLE>(y));
  jpeg_start_compress(&info, TRUE);
  jpeg_write_scanlines(&info, rows.data(), info.image_height);
  jpeg_finish_compress(&info);
  return with_jpeg_metadata(sink.bytes(), contents.frames.front(), losses);
}

}  // namespace texflow::io
