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

Bytes compress_png(const Image& image, const Frame& frame) {
  Bytes bytes;
  const PngState state(false);
  png_structp png = state.png;
  const auto write = [](png_structp to, png_bytep data, std::size_t count) {
    append(*static_cast<Bytes*>(png_get_io_ptr(to)), ByteSpan(data, count));
  };
  png_set_write_fn(png, &bytes, write, [](png_structp) {});

  constexpr std::array types = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  const bool indexed = frame.exact && !frame.palette.empty();
  int bits = 8 * sample_bytes(depth_of(image.format()));
  if (frame.exact && frame.stored.bits != 0 && frame.stored.bits < 8 &&
      frame.no_data.value_or(0) < 1 << frame.stored.bits) {
    bits = frame.stored.bits;
  }
  png_set_IHDR(png, state.info, image.size().width, image.size().height, bits,
               indexed ? PNG_COLOR_TYPE_PALETTE : types[channels_of(image.format()) - 1], PNG_INTERLACE_NONE,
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
  for (int y = 0; y < image.size().height; ++y) png_write_row(png, image.row<png_byte>(y));
  png_write_end(png, nullptr);
  return bytes;
}

}  // namespace

Bytes write_png(const Contents& contents, const EncodeOptions& /*options*/, Losses& losses) {
  std::vector<PngPiece> pieces;
  for (const Frame& frame : contents.frames) {
    const Rect area = changed_area(contents.frames, pieces.size());
    pieces.push_back({compress_png(cut_out(frame.image, area), frame), area});
  }
  return assemble_png(pieces, contents, losses);
}

}  // namespace texflow::io
