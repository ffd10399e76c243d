// Errors are thrown through libpng, as its own `longjmp` would pass: it frees all its memory with its state.
#include <png.h>

#include <cmath>
#include <cstring>

#include "runtime/io/byte_order.hpp"
#include "runtime/io/codecs/codec.hpp"

namespace texflow::io {
namespace {

/// The start of an uncompressed `iTXt` chunk of XMP, with no language.
constexpr std::string_view png_xmp_label{"XML:com.adobe.xmp\0\0\0\0\0", 22};

struct PngState {
  explicit PngState(bool for_reading) : reading(for_reading) {
    const auto quiet = [](png_structp, png_const_charp) {};
    if (reading) {
      const auto raise = [](png_structp, png_const_charp text) { fail_damaged(FileFormat::png, text); };
      png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, raise, quiet);
    } else {
      const auto raise = [](png_structp, png_const_charp text) {
        fail(ErrorKind::file, "cannot encode PNG: {}", text);
      };
      png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, raise, quiet);
    }
    if (png == nullptr) throw std::bad_alloc();
    info = png_create_info_struct(png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_benign_errors(png, 1);
  }
  ~PngState() { reading ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }
  PngState(const PngState&) = delete;
  PngState& operator=(const PngState&) = delete;

  bool reading;
  png_structp png = nullptr;
  png_infop info = nullptr;
};

class PngReader final : public Reader {
 public:
  explicit PngReader(ByteSpan file) : rest_(file) {
    png_structp png = state_.png;
    png_infop info = state_.info;
    png_set_read_fn(png, &rest_, [](png_structp from, png_bytep data, std::size_t count) {
      ByteSpan& rest = *static_cast<ByteSpan*>(png_get_io_ptr(from));
      if (count > rest.size()) fail_truncated(FileFormat::png);
      std::memcpy(data, rest.data(), count);
      rest = rest.subspan(count);
    });
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    // libpng would inflate and keep a thousand texts of 8 MB each. Only XMP is wanted, which is an `iTXt`.
    for (const char* chunk : {"tEXt", "zTXt", "sPLT"}) {
      png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, as_bytes(chunk).data(), 1);
    }
    png_set_chunk_cache_max(png, 10);
    png_read_info(png, info);

    header.size = checked_size(FileFormat::png, png_get_image_width(png, info), png_get_image_height(png, info));
    const int type = png_get_color_type(png, info);
    const bool alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    header.format = make_format(depth(), ((type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + (alpha ? 1 : 0));
    read_metadata(file);
    warn_of_gamma();
  }

  void read(const DecodeOptions& options, Decoded& decoded) override {
    png_structp png = state_.png;
    png_infop info = state_.info;
    if (options.labels) {
      png_set_packing(png);
      decoded.palette = palette();
    } else {
      png_set_expand(png);
    }
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    decoded.image = Image(header.size, make_format(depth(), png_get_channels(png, info)));
    png_set_benign_errors(png, 0);  // A wrong checksum of the pixels counts as one.
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < header.size.height; ++y) png_read_row(png, decoded.image.row<png_byte>(y), nullptr);
    }
    png_read_end(png, nullptr);
  }

 private:
  [[nodiscard]] Depth depth() const {
    return png_get_bit_depth(state_.png, state_.info) == 16 ? Depth::u16 : Depth::u8;
  }

  [[nodiscard]] Palette palette() const {
    if (png_get_color_type(state_.png, state_.info) != PNG_COLOR_TYPE_PALETTE) return {};
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int count = 0;
    int alpha_count = 0;
    png_get_PLTE(state_.png, state_.info, &colours, &count);
    png_get_tRNS(state_.png, state_.info, &alphas, &alpha_count, nullptr);
    Palette result(count);
    for (int i = 0; i < count; ++i) {
      result[i] = {colours[i].red, colours[i].green, colours[i].blue, i < alpha_count ? alphas[i] : png_byte{255}};
    }
    return result;
  }

  void read_metadata(ByteSpan file) {
    Metadata& metadata = header.metadata;
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    png_uint_32 length = 0;
    int method = 0;
    if (png_get_iCCP(state_.png, state_.info, &name, &method, &profile, &length) != 0) {
      metadata.icc.assign(profile, profile + length);
    }
    png_textp texts = nullptr;
    const int text_count = png_get_text(state_.png, state_.info, &texts, nullptr);
    for (int i = 0; i < text_count; ++i) {
      if (std::string_view(texts[i].key) == png_xmp_label.data() && texts[i].text != nullptr)
        metadata.xmp = texts[i].text;
    }

    // libpng knows no animation, and shows what follows the pixels only after decoding them.
    for (std::size_t at = 8; holds(file, at, 12);) {
      const std::size_t size = number_at(file, at, 4, std::endian::big);
      if (!holds(file, at + 8, size) || has_text(file, at + 4, "IEND")) break;
      const ByteSpan data = file.subspan(at + 8, size);
      if (has_text(file, at + 4, "acTL")) {
        header.frames = static_cast<int>(number_at(data, 0, 4, std::endian::big) & PNG_UINT_31_MAX);
      } else if (has_text(file, at + 4, "iCCP") && metadata.icc.empty()) {
        warnings.emplace_back(dropped_profile_warning);
      } else if (has_text(file, at + 4, "cICP") && size >= 2) {
        warn_of_code_points(*this, data[0], data[1]);
      } else if (has_text(file, at + 4, "eXIf")) {
        metadata.exif.assign(data.begin(), data.end());
      } else if (has_text(file, at + 4, "iTXt") && has_text(data, 0, png_xmp_label)) {
        metadata.xmp = as_text(data.subspan(png_xmp_label.size()));
      }
      at += size + 12;
    }
  }

  void warn_of_gamma() {
    double gamma = 0;
    if (header.metadata.icc.empty() && png_get_gAMA(state_.png, state_.info, &gamma) != 0 &&
        std::abs(2.2 * gamma - 1) > 0.05) {
      warnings.push_back(fmt::format("its gamma of {:.2f} has no ICC profile, and is taken as sRGB's", 1 / gamma));
    }
  }

  ByteSpan rest_;
  PngState state_{true};
};

void set_png_palette(const PngState& state, const Palette& palette) {
  std::vector<png_color> colours;
  Bytes alphas;
  for (const auto& [red, green, blue, alpha] : palette) {
    colours.push_back({red, green, blue});
    alphas.push_back(alpha);
  }
  while (!alphas.empty() && alphas.back() == 255) alphas.pop_back();
  png_set_PLTE(state.png, state.info, colours.data(), static_cast<int>(colours.size()));
  if (!alphas.empty()) png_set_tRNS(state.png, state.info, alphas.data(), static_cast<int>(alphas.size()), nullptr);
}

}  // namespace

std::unique_ptr<Reader> open_png(ByteSpan file) { return std::make_unique<PngReader>(file); }

Encoded write_png(const Image& image, const EncodeOptions& options, const Metadata& metadata) {
  Encoded encoded;
  const PngState state(false);
  png_structp png = state.png;
  const auto write = [](png_structp to, png_bytep data, std::size_t count) {
    append(*static_cast<Bytes*>(png_get_io_ptr(to)), {data, count});
  };
  png_set_write_fn(png, &encoded.bytes, write, [](png_structp) {});

  constexpr std::array types = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  const int type = options.palette.empty() ? types[channels_of(image.format()) - 1] : PNG_COLOR_TYPE_PALETTE;
  png_set_IHDR(png, state.info, image.size().width, image.size().height, 8 * sample_bytes(depth_of(image.format())),
               type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (!options.palette.empty()) set_png_palette(state, options.palette);
  if (!metadata.icc.empty()) {
    png_set_iCCP(png, state.info, "ICC", 0, metadata.icc.data(), static_cast<png_uint_32>(metadata.icc.size()));
    if (png_get_valid(png, state.info, PNG_INFO_iCCP) == 0) {
      encoded.warnings.emplace_back("its ICC profile is not valid in a PNG, and is dropped");
    }
  }
  png_set_compression_level(png, 3);
  png_set_compression_buffer_size(png, 65536);
  png_set_filter(png, 0, options.labels ? PNG_FILTER_NONE : PNG_FILTER_SUB | PNG_FILTER_UP);
  png_write_info(png, state.info);

  const auto write_chunk = [&](std::string_view name, ByteSpan data) {
    png_write_chunk(png, as_bytes(name).data(), data.data(), data.size());
  };
  if (!metadata.exif.empty()) write_chunk("eXIf", metadata.exif);
  if (!metadata.xmp.empty()) write_chunk("iTXt", as_bytes(std::string(png_xmp_label) + metadata.xmp));

  png_set_swap(png);
  for (int y = 0; y < image.size().height; ++y) png_write_row(png, image.row<png_byte>(y));
  png_write_end(png, nullptr);
  return encoded;
}

}  // namespace texflow::io
