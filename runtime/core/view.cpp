#include <algorithm>
#include <atomic>
#include <cstdint>
#include <texflow/view.hpp>

#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/view_layout.hpp"

namespace texflow {
namespace {

void check_whole_samples(std::size_t bytes, Format format, std::string_view what) {
  const int sample = sample_bytes(depth_of(format));
  require(bytes % sample == 0, "view: the {} must be a multiple of {} bytes for {}", what, sample, format);
}

/// A negative stride, as of a bottom-up bitmap, arrives as a huge one.
void check_stride(std::size_t bytes, int count, Format format, std::string_view what) {
  require(bytes <= std::size_t{PTRDIFF_MAX} / count, "view: the {} is negative or beyond any memory", what);
  check_whole_samples(bytes, format, what);
}

}  // namespace

View::View(Memory memory, const void* handle, Size size, Format format, std::size_t pitch, bool writable)
    : memory_(memory),
      format_(format),
      writable_(writable),
      size_(size),
      handle_(const_cast<void*>(handle)),
      pitch_(pitch == 0 ? row_bytes(size, format) : pitch) {
  require(handle != nullptr, "view: the memory is null");
  check_format(format, "view");
  check_size(size, "view");
  require(!is_tiled(memory) || has_texels(depth_of(format)), "view: arrays and images cannot hold {}", format);
  require(pitch_ >= row_bytes(size, format), "view: a pitch of {} bytes is less than a row of {}", pitch_,
          row_bytes(size, format));
  check_stride(pitch_, size.height, format, "pitch");
  if (memory == Memory::host || memory == Memory::cuda_pointer) {
    check_whole_samples(reinterpret_cast<std::uintptr_t>(handle), format, "address");
  }
}

View View::host(void* pixels, Size size, Format format, std::size_t pitch) {
  return {Memory::host, pixels, size, format, pitch, true};
}

View View::host(const void* pixels, Size size, Format format, std::size_t pitch) {
  return {Memory::host, pixels, size, format, pitch, false};
}

View View::cuda(void* pixels, Size size, Format format, std::size_t pitch) {
  return {Memory::cuda_pointer, pixels, size, format, pitch, true};
}

View View::cuda(const void* pixels, Size size, Format format, std::size_t pitch) {
  return {Memory::cuda_pointer, pixels, size, format, pitch, false};
}

View View::cuda_array(CUarray_st* array, Size size, Format format) {
  static std::atomic<std::uint64_t> last_identity = 0;
  View view(Memory::cuda_array, array, size, format, 0, true);
  view.identity_ = ++last_identity;
  return view;
}

View View::cuda_array(cudaArray* array, Size size, Format format) {
  return cuda_array(reinterpret_cast<CUarray_st*>(array), size, format);
}

View View::opencl_buffer(_cl_mem* buffer, Size size, Format format, std::size_t pitch, std::size_t offset) {
  check_whole_samples(offset, format, "offset");
  View view(Memory::opencl_buffer, buffer, size, format, pitch, true);
  view.offset_ = offset;
  return view;
}

View View::opencl_image(_cl_mem* image, Size size, Format format) {
  return {Memory::opencl_image, image, size, format, 0, true};
}

View View::roi(Rect part) const {
  check_size({part.width, part.height}, "view: roi");
  require(part.x >= 0 && part.y >= 0 && part.x <= size_.width - part.width && part.y <= size_.height - part.height,
          "view: the roi {}x{} at {},{} is not inside {}", part.width, part.height, part.x, part.y, size_);
  View view = *this;
  view.size_ = {part.width, part.height};
  view.margin_ = {};
  if (is_tiled(memory_)) {
    view.origin_ = {origin_.x + part.x, origin_.y + part.y};
  } else {
    view.offset_ += pitch_ * part.y + pixel_step(view) * part.x;
  }
  return view;
}

View View::with_margin(Margin margin) const {
  for (const int side : {margin.left, margin.top, margin.right, margin.bottom}) {
    require(side >= 0 && side <= limits::side, "view: a margin is 0 to {} pixels, not {}", limits::side, side);
  }
  const Size whole{size_.width + margin.left + margin.right, size_.height + margin.top + margin.bottom};
  check_size(whole, "view with its margin");
  const std::size_t step = pixel_step(*this);
  if (is_tiled(memory_)) {
    require(margin.left <= origin_.x && margin.top <= origin_.y, "view: the margin starts before the image does");
  } else {
    const std::size_t room = plane_pitch_ == 0 ? pitch_ : std::min(pitch_, plane_pitch_);
    require(step * whole.width <= room, "view: a row with its margin is longer than the pitch of {} bytes", room);
    require(memory_ != Memory::opencl_buffer || pitch_ * margin.top + step * margin.left <= offset_,
            "view: the margin starts before the buffer does");
  }
  View view = *this;
  view.margin_ = margin;
  return view;
}

View View::planar(std::size_t pitch, std::size_t plane_pitch) const {
  require(!is_tiled(memory_), "view: arrays and images cannot be planar");
  const std::size_t row = row_bytes(size_, make_format(depth_of(format_), 1));
  View view = *this;
  view.margin_ = {};
  view.pitch_ = pitch == 0 ? row : pitch;
  view.plane_pitch_ = plane_pitch == 0 ? view.pitch_ * size_.height : plane_pitch;
  check_stride(view.pitch_, size_.height, format_, "pitch");
  check_stride(view.plane_pitch_, channels_of(format_), format_, "plane pitch");
  require(view.pitch_ >= row, "view: a pitch of {} bytes is less than a plane's row of {}", view.pitch_, row);
  const bool one_after_another = view.plane_pitch_ >= view.pitch_ * (size_.height - 1) + row;
  const bool row_by_row =
      view.plane_pitch_ >= row && view.pitch_ >= view.plane_pitch_ * (channels_of(format_) - 1) + row;
  require(one_after_another || row_by_row, "view: planes {} bytes apart would overlap", view.plane_pitch_);
  if (channels_of(format_) == 1) view.plane_pitch_ = 0;
  return view;
}

}  // namespace texflow
