// stb_image reads zeros past the end of a file and carries on, so here such a read throws.
#include "runtime/io/codecs/stb.hpp"
#include "runtime/io/containers/owned.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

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
  [[nodiscard]] std::size_t unread() const { return rest_.size(); }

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
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_MALLOC(bytes) texflow::io::StbCall::current->allocate(bytes)
#define STBI_FREE(block) static_cast<void>(block)
#define STBI_REALLOC(block, bytes) nullptr  // These formats need none.
#define STBI_ASSERT(condition) \
  ((condition) ? void() : texflow::fail(texflow::ErrorKind::file, "damaged image: its header makes no sense"))
#include <stb_image.h>

namespace texflow::io {
namespace {

stbi_io_callbacks stb_callbacks() {
  return {[](void*, char* data, int count) { return StbCall::current->read(data, count); },
          [](void*, int count) { StbCall::current->skip(count); },
          [](void*) { return StbCall::current->unread() == 0 ? 1 : 0; }};
}

void check_stb(FileFormat format, bool succeeded) {
  if (!succeeded)
    fail_damaged(format, stbi_failure_reason() != nullptr ? stbi_failure_reason() : "it cannot be decoded");
}

}  // namespace

StbHeader stb_header(FileFormat format, ByteSpan file) {
  const StbCall call(format, file);
  const stbi_io_callbacks callbacks = stb_callbacks();
  int width = 0;
  int height = 0;
  int channels = 0;
  check_stb(format, stbi_info_from_callbacks(&callbacks, nullptr, &width, &height, &channels) != 0);
  return {checked_size(format, width, std::llabs(height)), channels};  // A top-down BMP's height is negative.
}

// Through stb_image's inner functions, since only their state tells where the pixels ended.
ByteSpan stb_read(FileFormat format, ByteSpan file, Image& image) {
  const StbCall call(format, file);
  stbi_io_callbacks callbacks = stb_callbacks();
  stbi__context context;
  stbi__start_callbacks(&context, &callbacks, nullptr);
  Size size;
  int stored = 0;
  const auto load = [&](auto function) -> const void* {
    return function(&context, &size.width, &size.height, &stored, channels_of(image.format()));
  };
  const void* pixels = format == FileFormat::hdr ? load(stbi__loadf_main) : load(stbi__load_and_postprocess_8bit);
  check_stb(format, pixels != nullptr && size == image.size());
  std::memcpy(image.data(), pixels, image.byte_count());
  return file.last(call.unread() + std::max<std::ptrdiff_t>(context.img_buffer_end - context.img_buffer, 0));
}

}  // namespace texflow::io
