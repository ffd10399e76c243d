// BMP, TGA, GIF and HDR. stb_image reads zeros past the end of a file and carries on, so here such a read throws.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/codecs/stb_layout.hpp"

namespace texflow::io {
namespace {

/// One use of stb_image on this thread: the file it reads, and all that it allocates, which an exception cannot leak.
class StbCall {
 public:
  StbCall(FileFormat format, ByteSpan file) : format_(format), rest_(file) { current = this; }
  ~StbCall() { current = nullptr; }
  StbCall(const StbCall&) = delete;
  StbCall& operator=(const StbCall&) = delete;

  void* allocate(std::size_t bytes) { return blocks_.emplace_back(std::calloc(bytes, 1)).get(); }

  int read(char* data, int wanted) {
    // stb_image first fills its own buffer, for which it asks more than it may need.
    if (own_buffer_ == nullptr) own_buffer_ = data;
    const std::size_t count = std::min<std::size_t>(wanted, rest_.size());
    if (static_cast<int>(count) < (data == own_buffer_ ? 1 : wanted)) fail_truncated(format_);
    std::copy_n(rest_.data(), count, data);
    rest_ = rest_.subspan(count);
    return static_cast<int>(count);
  }
  void skip(int count) { rest_ = rest_.subspan(std::min<std::size_t>(count, rest_.size())); }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  static inline thread_local StbCall* current = nullptr;

 private:
  FileFormat format_;
  ByteSpan rest_;
  const char* own_buffer_ = nullptr;
  std::vector<Owned<void, std::free>> blocks_;
};

}  // namespace
}  // namespace texflow::io

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_GIF
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_MALLOC(bytes) texflow::io::StbCall::current->allocate(bytes)
#define STBI_FREE(block) static_cast<void>(block)
#define STBI_REALLOC(block, bytes) nullptr  // Only for whole animations.
#define STBI_ASSERT(condition) \
  ((condition) ? void() : texflow::fail(texflow::ErrorKind::file, "damaged image: its header makes no sense"))
#include <stb_image.h>

namespace texflow::io {
namespace {

stbi_io_callbacks stb_callbacks() {
  return {[](void*, char* data, int count) { return StbCall::current->read(data, count); },
          [](void*, int count) { StbCall::current->skip(count); },
          [](void*) { return StbCall::current->at_end() ? 1 : 0; }};
}

class StbReader final : public Reader {
 public:
  StbReader(FileFormat format, ByteSpan file) : format_(format), file_(file), layout_(stb_layout(format, file)) {
    const StbCall call(format, file);
    int width = 0;
    int height = 0;
    int channels = 0;
    check(stbi_info_from_callbacks(&callbacks_, nullptr, &width, &height, &channels) != 0);
    header.size = checked_size(format, width, std::llabs(height));  // A top-down BMP's is negative.
    if (format == FileFormat::gif) channels = layout_.transparent_index >= 0 || !layout_.fills_canvas ? 4 : 3;
    header.format = make_format(format == FileFormat::hdr ? Depth::f32 : Depth::u8, channels);
    header.frames = layout_.frames;
    if (format == FileFormat::tga && (file[17] & 0x10) != 0) orientation = 2;  // stb_image ignores right-to-left.
  }

  void read(const DecodeOptions& options, Decoded& decoded) override {
    if (options.labels && layout_.palette_count > 0) {
      read_indices(decoded);
    } else {
      decoded.image =
          format_ == FileFormat::gif ? adapt(load_gif(file_), header.format, {}) : load(file_, header.format);
    }
  }

 private:
  void check(bool succeeded) const {
    if (!succeeded)
      fail_damaged(format_, stbi_failure_reason() != nullptr ? stbi_failure_reason() : "it cannot be decoded");
  }

  [[nodiscard]] Image copy_of(const void* pixels, Size size, Format format) const {
    check(pixels != nullptr && size == header.size);
    Image image(size, format);
    std::memcpy(image.data(), pixels, image.byte_count());
    return image;
  }

  [[nodiscard]] Image load(ByteSpan file, Format format) const {
    const StbCall call(format_, file);
    Size size;
    int stored = 0;
    const auto load_with = [&](auto function) -> const void* {
      return function(&callbacks_, nullptr, &size.width, &size.height, &stored, channels_of(format));
    };
    const void* pixels =
        format_ == FileFormat::hdr ? load_with(stbi_loadf_from_callbacks) : load_with(stbi_load_from_callbacks);
    return copy_of(pixels, size, format);
  }

  /// Through stb_image's inner functions, since only their state tells whether the frame's data ended early.
  [[nodiscard]] Image load_gif(ByteSpan file) const {
    const StbCall call(format_, file);
    stbi__context context;
    stbi_io_callbacks callbacks = callbacks_;
    stbi__start_callbacks(&context, &callbacks, nullptr);
    const auto gif = std::make_unique<stbi__gif>();
    int channels = 0;
    check(stbi__gif_load_next(&context, gif.get(), &channels, 4, nullptr) == gif->out && gif->out != nullptr);
    if (gif->cur_y < gif->max_y) fail_damaged(format_, "its first frame ends early");
    Image image = copy_of(gif->out, {gif->w, gif->h}, Format::u8x4);
    for (std::size_t i = 0; i < pixel_count(header.size); ++i) {
      if (gif->history[i] == 0) image.row<std::uint32_t>(0)[i] = 0;  // Outside the frame, as browsers show it.
    }
    return image;
  }

  /// stb_image gives only colours, so it gets a copy of the file in which each colour is its own index.
  void read_indices(Decoded& decoded) const {
    const bool gif = format_ == FileFormat::gif;
    Bytes copy(file_.begin(), file_.end());
    for (std::size_t i = 0; i < layout_.palette_count; ++i) {
      std::uint8_t* entry = &copy[layout_.palette_offset + i * layout_.palette_stride];
      std::uint8_t alpha = static_cast<int>(i) == layout_.transparent_index ? 0 : 255;
      if (format_ == FileFormat::tga && layout_.palette_stride == 4) alpha = entry[3];
      decoded.palette.push_back({entry[gif ? 0 : 2], entry[1], entry[gif ? 2 : 0], alpha});
      std::fill_n(entry, 3, static_cast<std::uint8_t>(i));
    }
    const Image colours = gif ? load_gif(copy) : load(copy, Format::u8x4);
    decoded.image = Image(header.size, Format::u8x1);
    const auto* pixel = colours.row<std::uint8_t>(0);
    const auto unpainted = static_cast<std::uint8_t>(std::max(layout_.transparent_index, 0));
    for (std::size_t i = 0; i < decoded.image.byte_count(); ++i, pixel += 4) {
      decoded.image.row<std::uint8_t>(0)[i] = gif && pixel[3] == 0 ? unpainted : pixel[0];
    }
  }

  FileFormat format_;
  ByteSpan file_;
  StbLayout layout_;
  stbi_io_callbacks callbacks_ = stb_callbacks();
};

}  // namespace

std::unique_ptr<Reader> open_stb(ByteSpan file) {
  return std::make_unique<StbReader>(detect_format(file).value_or(FileFormat::tga), file);
}

}  // namespace texflow::io
