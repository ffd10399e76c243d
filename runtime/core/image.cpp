#include <sys/mman.h>

#include <cstring>
#include <new>
#include <texflow/image.hpp>

#include "runtime/core/checks.hpp"

namespace texflow {
namespace {

/// Touching a photo's memory in 4 KiB pages takes about as long as decoding it. This is only a hint.
void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr)
    madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

}  // namespace

Image::Image(Size size, Format format) : size_(size), format_(format) {
  check_size(size, "image");
  check_format(format, "image");
  auto* pixels = new (std::nothrow) std::byte[byte_count()];
  if (pixels == nullptr) {
    fail(ErrorKind::out_of_memory, "image: no host memory for {} {} ({} bytes)", to_string(size), to_string(format),
         byte_count());
  }
  prefer_huge_pages(pixels, byte_count());
  pixels_.reset(pixels, [](const std::byte* owned) { delete[] owned; });
}

Image::Image(Size size, Format format, std::shared_ptr<std::byte> pixels)
    : size_(size), format_(format), pixels_(std::move(pixels)) {
  check_size(size, "image");
  check_format(format, "image");
  require(pixels_ != nullptr, "image: the pixels are null");
}

Image Image::clone() const {
  if (empty()) return {};
  Image copy(size_, format_);
  std::memcpy(copy.data(), data(), byte_count());
  return copy;
}

View Image::view() {
  require(!empty(), "image: it is empty");
  return View::host(data(), size_, format_);
}

View Image::view() const {
  require(!empty(), "image: it is empty");
  return View::host(data(), size_, format_);
}

}  // namespace texflow
