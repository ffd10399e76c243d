#include "runtime/io/codecs/jpeg.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runtime/core/numbers.hpp"
#include "runtime/io/byte_order.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/codecs/jpeg_source.hpp"
#include "runtime/io/metadata/exif.hpp"
#include "runtime/io/metadata/iptc.hpp"

namespace texflow::io {
namespace {

constexpr std::string_view jpeg_xmp_label{"http://ns.adobe.com/xap/1.0/\0", 29};
constexpr std::string_view jpeg_extended_xmp_label = "http://ns.adobe.com/xmp/extension/";
constexpr std::string_view jpeg_resources_label{"Photoshop 3.0\0", 14};
constexpr std::string_view jpeg_icc_label{"ICC_PROFILE\0", 12};
constexpr std::string_view jpeg_frames_label{"MPF\0", 4};
constexpr std::size_t jpeg_segment_bytes = 65533;

/// Counts the views of a stereo or multi-angle picture as frames. Previews and gain maps are not frames.
void read_picture_index(ByteSpan index, Header& header) {
  constexpr std::uint32_t entries_tag = 0xb002;
  constexpr std::uint32_t preview_class = 1;
  constexpr std::uint32_t multi_frame_class = 2;
  const std::endian order = has_text(index, 0, "II") ? std::endian::little : std::endian::big;
  const auto number = [&](std::uint64_t at, int width) -> std::uint64_t { return number_at(index, at, width, order); };
  const std::uint64_t fields = number(4, 4) + 2;
  for (std::uint64_t field = fields; field < fields + 12 * number(fields - 2, 2); field += 12) {
    const std::uint64_t first = number(field + 8, 4);
    const std::uint64_t bytes = number(field + 4, 4);
    if (number(field, 2) != entries_tag || !holds(index, first, bytes)) continue;
    for (std::uint64_t entry = first + 16; entry < first + bytes; entry += 16) {
      const std::uint64_t kind = number(entry, 4) >> 16 & 0xff;
      if (kind == multi_frame_class) {
        ++header.frames;
      } else if (kind != preview_class) {
        header.uncarried = "its HDR gain map or other attached picture";
      }
    }
    return;
  }
}

class JpegReader final : public Reader {
 public:
  explicit JpegReader(ByteSpan file) : source_(file) {
    const jpeg_decompress_struct& info = source_.info;
    if (info.out_color_space == JCS_UNKNOWN) {
      fail(ErrorKind::unsupported, "a JPEG of {} components is not read", info.num_components);
    }
    header.size = checked_size(FileFormat::jpeg, info.image_width, info.image_height);
    header.format = info.num_components == 1 ? Format::u8x1 : Format::u8x3;
    header.cmyk = info.out_color_space == JCS_CMYK;
    header.lossy = true;
    read_metadata();
    take_warning();
  }

  void read(const DecodeOptions& options, Decoded& decoded) override {
    jpeg_decompress_struct& info = source_.info;
    decoded.shrink = shrink_for(options.at_least);
    info.scale_num = 1;
    info.scale_denom = decoded.shrink;
    jpeg_start_decompress(&info);
    Image image({static_cast<int>(info.output_width), static_cast<int>(info.output_height)},
                make_format(Depth::u8, info.output_components));
    std::vector<JSAMPROW> rows(info.output_height);
    for (int y = 0; y < image.size().height; ++y) rows[y] = image.row<JSAMPLE>(y);
    while (info.output_scanline < info.output_height) {
      jpeg_read_scanlines(&info, &rows[info.output_scanline], info.output_height - info.output_scanline);
    }
    if (header.cmyk && info.saw_Adobe_marker != 0) {  // Adobe stores inks inverted.
      std::for_each(image.data(), image.data() + image.byte_count(), [](std::byte& ink) { ink = ~ink; });
    }
    jpeg_finish_decompress(&info);
    take_warning();
    decoded.image = image;
  }

 private:
  void take_warning() {
    if (!source_.warning.empty()) warnings.push_back(std::exchange(source_.warning, {}));
  }

  [[nodiscard]] int shrink_for(Size at_least) const {
    if (at_least == Size{}) return 1;
    int shrink = 8;
    while (shrink > 1 && (divide_up(header.size.width, shrink) < at_least.width ||
                          divide_up(header.size.height, shrink) < at_least.height)) {
      shrink /= 2;
    }
    return shrink;
  }

  void read_metadata() {
    Metadata& metadata = header.metadata;
    Bytes resources;
    for (const auto* marker = source_.info.marker_list; marker != nullptr; marker = marker->next) {
      const ByteSpan data(marker->data, marker->data_length);
      if (metadata.exif.empty() && has_text(data, 0, jpeg_exif_label)) {
        append(metadata.exif, data.subspan(jpeg_exif_label.size()));
      } else if (metadata.xmp.empty() && has_text(data, 0, jpeg_xmp_label)) {
        metadata.xmp = as_text(data.subspan(jpeg_xmp_label.size()));
      } else if (has_text(data, 0, jpeg_frames_label)) {
        read_picture_index(data.subspan(jpeg_frames_label.size()), header);
      } else if (has_text(data, 0, jpeg_resources_label)) {
        append(resources, data.subspan(jpeg_resources_label.size()));
      } else if (has_text(data, 0, jpeg_extended_xmp_label)) {
        header.uncarried = "its extended XMP";
      }
    }
    append(metadata.iptc, iptc_in_resources(resources));
    JOCTET* profile = nullptr;
    unsigned length = 0;
    if (jpeg_read_icc_profile(&source_.info, &profile, &length) != 0) {
      const Owned<JOCTET, std::free> owned(profile);
      metadata.icc.assign(profile, profile + length);
    }
  }

  JpegSource source_;
};

/// A compressor that writes into a vector.
struct JpegSink {
  explicit JpegSink(std::size_t expected_bytes) : bytes(expected_bytes) {
    info.err = jpeg_std_error(&errors);
    info.client_data = this;
    errors.error_exit = [](j_common_ptr common) {
      fail(ErrorKind::file, "cannot encode JPEG: {}", jpeg_message(common));
    };
    errors.emit_message = [](j_common_ptr, int) {};
    destination.init_destination = [](j_compress_ptr compress) { of(compress).offer_from(0); };
    destination.empty_output_buffer = [](j_compress_ptr compress) -> boolean {
      const std::size_t full = of(compress).bytes.size();
      of(compress).bytes.resize(2 * full);
      of(compress).offer_from(full);
      return TRUE;
    };
    destination.term_destination = [](j_compress_ptr compress) {
      of(compress).bytes.resize(of(compress).bytes.size() - compress->dest->free_in_buffer);
    };
    jpeg_create_compress(&info);
    info.dest = &destination;
  }
  ~JpegSink() { jpeg_destroy_compress(&info); }
  JpegSink(const JpegSink&) = delete;
  JpegSink& operator=(const JpegSink&) = delete;

  static JpegSink& of(j_compress_ptr compress) { return *static_cast<JpegSink*>(compress->client_data); }
  void offer_from(std::size_t offset) {
    destination.next_output_byte = &bytes[offset];
    destination.free_in_buffer = bytes.size() - offset;
  }

  Bytes bytes;
  jpeg_compress_struct info{};
  jpeg_error_mgr errors{};
  jpeg_destination_mgr destination{};
};

void append_jpeg_segment(Bytes& segments, int app, std::string_view label, ByteSpan data) {
  const std::size_t start = segments.size();
  segments.resize(start + 4);
  put_number(segments, start, 2, std::endian::big, 0xffe0 + app);
  put_number(segments, start + 2, 2, std::endian::big, 2 + label.size() + data.size());
  append(segments, as_bytes(label));
  append(segments, data);
}

}  // namespace

std::unique_ptr<Reader> open_jpeg(ByteSpan file) { return std::make_unique<JpegReader>(file); }

void add_jpeg_metadata(Encoded& jpeg, const Metadata& metadata) {
  Bytes segments;
  const auto fits = [&](std::string_view what, std::size_t size, std::size_t room) {
    if (size > room)
      jpeg.warnings.push_back(fmt::format("{} bytes of {} are too many for JPEG, and are dropped", size, what));
    return size > 0 && size <= room;
  };
  if (fits("EXIF", metadata.exif.size(), jpeg_segment_bytes - jpeg_exif_label.size())) {
    append_jpeg_segment(segments, 1, jpeg_exif_label, metadata.exif);
  }
  if (fits("XMP", metadata.xmp.size(), jpeg_segment_bytes - jpeg_xmp_label.size())) {
    append_jpeg_segment(segments, 1, jpeg_xmp_label, as_bytes(metadata.xmp));
  }
  const ByteSpan icc = metadata.icc;
  const std::size_t piece = jpeg_segment_bytes - jpeg_icc_label.size() - 2;
  const std::size_t pieces = fits("ICC profile", icc.size(), 255 * piece) ? divide_up(icc.size(), piece) : 0;
  for (std::size_t i = 0; i < pieces; ++i) {
    const std::string label = std::string(jpeg_icc_label) + static_cast<char>(i + 1) + static_cast<char>(pieces);
    append_jpeg_segment(segments, 2, label, icc.subspan(i * piece, std::min(piece, icc.size() - i * piece)));
  }

  const Bytes resources = resources_of_iptc(metadata.iptc);
  if (fits("IPTC", resources.size(), jpeg_segment_bytes - jpeg_resources_label.size())) {
    append_jpeg_segment(segments, 13, jpeg_resources_label, resources);
  }

  const bool has_jfif = has_text(jpeg.bytes, 2, "\xff\xe0");  // It must stay first.
  const std::ptrdiff_t place = has_jfif ? 4 + number_at(jpeg.bytes, 4, 2, std::endian::big) : 2;
  jpeg.bytes.insert(jpeg.bytes.begin() + place, segments.begin(), segments.end());
}

Encoded write_jpeg(const Image& image, const EncodeOptions& options, const Metadata& metadata) {
  JpegSink sink(pixel_count(image.size()) / 3 + 4096);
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

  Encoded encoded{std::move(sink.bytes)};
  add_jpeg_metadata(encoded, metadata);
  return encoded;
}

}  // namespace texflow::io
