#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/codecs/png_state.hpp"
#include "runtime/io/containers/png_chunks.hpp"
#include "runtime/io/meaning/animation.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

void set_png_palette(const PngState& state, const Palette& palette) {
  std::vector<png_color> colours;
  Bytes alphas;
  const auto narrow = [](std::uint16_t value) { return static_cast<png_byte>(value >> 8); };
  for (const auto& [red, green, blue, alpha] : palette) {
    colours.push_back({narrow(red), narrow(green), narrow(blue)});
    alphas.push_back(narrow(alpha));
  }
  while (!alphas.empty() && alphas.back() == 255) alphas.pop_back();
  png_set_PLTE(state.png, state.info, colours.data(), static_cast<int>(colours.size()));
  if (!alphas.empty()) png_set_tRNS(state.png, state.info, alphas.data(), static_cast<int>(alphas.size()), nullptr);
}

/// Writes all that comes before the pixels to `bytes`, where libpng will go on.
void start_compressing(const PngState& state, Size size, const Frame& frame, Bytes& bytes) {
  png_structp png = state.png;
  const auto write = [](png_structp to, png_bytep data, std::size_t count) {
    append(*static_cast<Bytes*>(png_get_io_ptr(to)), ByteSpan(data, count));
  };
  png_set_write_fn(png, &bytes, write, [](png_structp) {});

  constexpr std::array types = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  const bool indexed = frame.exact && !frame.palette.empty();
  int bits = 8 * sample_bytes(depth_of(frame.format));
  if (frame.exact && frame.stored.bits != 0 && frame.stored.bits < 8 &&
      frame.no_data.value_or(0) < 1 << frame.stored.bits) {
    bits = frame.stored.bits;
  }
  png_set_IHDR(png, state.info, size.width, size.height, bits,
               indexed ? PNG_COLOR_TYPE_PALETTE : types[channels_of(frame.format) - 1], PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (indexed) set_png_palette(state, frame.palette);
  if (frame.no_data) {
    png_color_16 key{.gray = static_cast<png_uint_16>(*frame.no_data)};
    png_set_tRNS(png, state.info, nullptr, 0, &key);
  }
  png_set_compression_level(png, 3);
  png_set_compression_buffer_size(png, 65536);
  png_set_filter(png, 0, frame.exact ? PNG_FILTER_NONE : PNG_FILTER_SUB | PNG_FILTER_UP);
  png_write_info(png, state.info);
  png_set_swap(png);
  png_set_packing(png);
}

Bytes compress_png(const Image& image, const Frame& frame) {
  Bytes bytes;
  const PngState state(false);
  start_compressing(state, image.size(), frame, bytes);
  for (int y = 0; y < image.size().height; ++y) png_write_row(state.png, image.row<png_byte>(y));
  png_write_end(state.png, nullptr);
  return bytes;
}

class PngWriter final : public Writer {
 public:
  PngWriter(const ByteSink& sink, Losses& losses) : file_{sink}, losses_(losses) {}

  void begin(const Frame& frame) override {
    start_compressing(state_, frame.size, frame, bytes_);
    Bytes metadata;
    append_png_metadata(metadata, frame, losses_);
    constexpr int header_end = 33;
    bytes_.insert(bytes_.begin() + header_end, metadata.begin(), metadata.end());
  }

  void write(const Planes& rows) override {
    for (int y = 0; y < rows.front().size().height; ++y) {
      png_write_row(state_.png, rows.front().row<png_byte>(y));
      if (bytes_.empty()) continue;
      file_.append(bytes_);
      bytes_.clear();
    }
  }

  void finish() override {
    png_write_end(state_.png, nullptr);
    file_.append(bytes_);
  }

 private:
  Appender file_;
  Losses& losses_;
  Bytes bytes_;
  PngState state_{false};
};

}  // namespace

std::unique_ptr<Writer> start_png(const Contents& /*contents*/, const EncodeOptions& /*options*/, const ByteSink& sink,
                                  Losses& losses) {
  return std::make_unique<PngWriter>(sink, losses);
}

Bytes write_animated_png(const Contents& contents, const EncodeOptions& /*options*/, Losses& losses) {
  std::vector<PngPiece> pieces;
  for (const Frame& frame : contents.frames) {
    const Rect area = changed_area(contents.frames, pieces.size());
    pieces.push_back({compress_png(cut_out(frame.image, area), frame), area});
  }
  return assemble_png(pieces, contents, losses);
}

}  // namespace texflow::io
