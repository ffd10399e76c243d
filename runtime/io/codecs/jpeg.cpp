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
  JpegReader(ByteSpan file, const DecodeOptions& options)
      : Reader(FileFormat::jpeg, options), file_(file), trail_(mapped()) {
    contents.lossy = true;
    const JpegParts parts = split_jpeg(file, trail_);
    add_picture(file.first(parts.end), parts);
    for (const ByteSpan view : read_jpeg_trailer(parts, file, contents)) {
      contents.sequence = Sequence::pages;
      options.first_frame ? void(++contents.frames_in_file) : add_picture(view, split_jpeg(view, trail_));
    }
  }

  [[nodiscard]] bool shrinks() const override { return true; }
  [[nodiscard]] bool has_inks(std::size_t index) const override { return pictures_[index].inks; }

  [[nodiscard]] std::string why_whole(std::size_t index) const override {
    return pictures_[index].several_scans ? "it is a JPEG of several scans, as progressive ones are" : "";
  }

  void read(std::size_t index, Frame& frame) override { read_rows(index, 0, frame); }

  void read_rows(std::size_t index, int top, Frame& frame) override {
    if (index != current_) finish_rows();
    if (!source_ || std::cmp_less(top, source_->info.output_scanline)) start(index, frame.shrink);
    jpeg_decompress_struct& info = source_->info;
    Image image = has_inks(index) ? Image(frame.image.size(), Format::u8x4) : frame.image;
    skip_to(top);
    std::vector<JSAMPROW> rows(image.size().height);
    for (int y = 0; y < image.size().height; ++y) rows[y] = image.row<JSAMPLE>(y);
    for (std::size_t done = 0; done < rows.size();) done += read_some(std::span(rows).subspan(done));
    const bool inverted = info.saw_Adobe_marker != 0;  // Adobe stores inks so.
    if (info.output_scanline == info.output_height) finish_rows();
    if (!has_inks(index)) return;
    if (inverted) std::for_each(image.data(), image.data() + image.byte_count(), [](std::byte& ink) { ink = ~ink; });
    convert_inks(index, image, frame.image);
  }

  void finish_rows() override {
    if (!source_) return;
    skip_to(source_->info.output_height);
    const std::unique_ptr<JpegSource> source = std::move(source_);
    source->finish();
    if (!source->warning.empty()) note_quirk(contents, source->warning);
  }

 private:
  void start(std::size_t index, int shrink) {
    auto source = index == 0 && first_ ? std::move(first_) : std::make_unique<JpegSource>(pictures_[index].bytes);
    jpeg_decompress_struct& info = source->info;
    info.scale_num = 1;
    info.scale_denom = shrink;
    jpeg_start_decompress(&info);
    if (info.output_width != divide_up(info.image_width, info.scale_denom) ||
        info.output_height != divide_up(info.image_height, info.scale_denom)) {
      fail(ErrorKind::unsupported, "this libjpeg does not shrink by {}", shrink);
    }
    source_ = std::move(source);
    current_ = index;
  }

  /// libjpeg cannot go on after an error.
  std::size_t read_some(std::span<JSAMPROW> rows) {
    std::unique_ptr<JpegSource> source = std::move(source_);
    const std::size_t count = jpeg_read_scanlines(&source->info, rows.data(), rows.size());
    const ByteSpan bytes = pictures_[current_].bytes;
    trail_.reach(bytes.last(std::min(source->rest().size(), bytes.size())).data());
    source_ = std::move(source);
    return count;
  }

  void skip_to(JDIMENSION top) {
    const jpeg_decompress_struct& info = source_->info;
    if (info.output_scanline == top) return;
    std::vector<JSAMPLE> samples(std::size_t{info.output_width} * info.output_components);
    std::array rows{samples.data()};
    while (info.output_scanline < top) read_some(rows);
  }

  void add_picture(ByteSpan bytes, const JpegParts& parts) {
    auto source = std::make_unique<JpegSource>(bytes);
    const jpeg_decompress_struct& info = source->info;
    if (info.out_color_space == JCS_UNKNOWN) {
      fail(ErrorKind::unsupported, "a JPEG of {} components is not read", info.num_components);
    }
    Frame& frame =
        *add_frame(info.image_width, info.image_height, info.num_components == 1 ? Format::u8x1 : Format::u8x3);
    pictures_.push_back({bytes, info.out_color_space == JCS_CMYK, jpeg_has_multiple_scans(&source->info) != 0});
    read_jpeg_metadata(parts, file_, frame, contents);
    if (!source->warning.empty()) note_quirk(contents, std::exchange(source->warning, {}));
    if (!first_) first_ = std::move(source);
  }

  struct Picture {
    ByteSpan bytes;
    bool inks;
    bool several_scans;
  };
  ByteSpan file_;
  std::vector<Picture> pictures_;
  Trail trail_;
  std::unique_ptr<JpegSource> first_;   // Until it is started.
  std::unique_ptr<JpegSource> source_;  // Within its rows.
  std::size_t current_ = 0;
};

class JpegWriter final : public Writer {
 public:
  JpegWriter(const EncodeOptions& options, const ByteSink& sink, Losses& losses)
      : options_(options), file_{sink}, losses_(losses) {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = [](j_common_ptr common) {
      fail(ErrorKind::file, "cannot encode JPEG: {}", jpeg_message(common));
    };
    errors_.emit_message = [](j_common_ptr, int) {};
    jpeg_create_compress(&info_);
    destination_.init_destination = [](j_compress_ptr info) { static_cast<JpegWriter*>(info->client_data)->take(0); };
    destination_.empty_output_buffer = [](j_compress_ptr info) -> boolean {
      auto& writer = *static_cast<JpegWriter*>(info->client_data);
      writer.file_.append(writer.take(writer.buffer_.size()));
      return TRUE;
    };
    destination_.term_destination = [](j_compress_ptr info) {
      auto& writer = *static_cast<JpegWriter*>(info->client_data);
      writer.file_.append(writer.take_filled());
    };
    info_.dest = &destination_;
  }
  ~JpegWriter() override { jpeg_destroy_compress(&info_); }

  void begin(const Frame& frame) override {
    info_.image_width = frame.size.width;
    info_.image_height = frame.size.height;
    info_.input_components = channels_of(frame.format);
    info_.in_color_space = info_.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&info_);
    jpeg_set_quality(&info_, options_.quality, TRUE);
    const Subsampling subsampling = info_.input_components == 1 ? Subsampling::s444 : chosen_subsampling(options_);
    info_.comp_info[0].h_samp_factor = subsampling == Subsampling::s444 ? 1 : 2;
    info_.comp_info[0].v_samp_factor = subsampling == Subsampling::s420 ? 2 : 1;
    jpeg_start_compress(&info_, TRUE);
    // The tables come with the first row, so this is a file of nothing but metadata and an end marker.
    const Bytes head = with_jpeg_metadata(take_filled(), frame, losses_);
    file_.append(ByteSpan(head).first(head.size() - 2));
  }

  void write(const Planes& planes) override {
    const Image& image = planes.front();
    std::vector<JSAMPROW> rows(image.size().height);
    for (int y = 0; y < image.size().height; ++y) rows[y] = const_cast<JSAMPLE*>(image.row<JSAMPLE>(y));
    jpeg_write_scanlines(&info_, rows.data(), rows.size());
  }

  void finish() override { jpeg_finish_compress(&info_); }

 private:
  /// Gives libjpeg the whole buffer again.
  ByteSpan take(std::size_t count) {
    destination_.next_output_byte = buffer_.data();
    destination_.free_in_buffer = buffer_.size();
    return {buffer_.data(), count};
  }
  ByteSpan take_filled() { return take(buffer_.size() - destination_.free_in_buffer); }

  const EncodeOptions& options_;
  Appender file_;
  Losses& losses_;
  Bytes buffer_ = Bytes(1 << 16);
  jpeg_compress_struct info_{};
  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{};
};

}  // namespace

std::unique_ptr<Reader> open_jpeg(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<JpegReader>(file, options);
}

std::unique_ptr<Writer> start_jpeg(const Contents& /*contents*/, const EncodeOptions& options, const ByteSink& sink,
                                   Losses& losses) {
  return std::make_unique<JpegWriter>(options, sink, losses);
}

}  // namespace texflow::io
