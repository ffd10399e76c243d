// Untyped memory that is allocated once, and holds images of any size in turn.
#pragma once

#include <optional>
#include <texflow/device.hpp>

#include "runtime/core/numbers.hpp"

namespace texflow::command {

/// The size of a `u8x1` image of at least this many bytes.
constexpr Size slab_size(std::uint64_t bytes) {
  constexpr std::uint64_t row = 1 << 16;
  return {row, static_cast<int>(divide_up(bytes, row))};
}

/// Rows and images start where any device can bind a texture.
constexpr std::size_t slab_pitch(Size size, Format format) {
  return round_up<std::size_t>(row_bytes(size, format), 512);
}
constexpr std::uint64_t slab_bytes(Size size, Format format) { return slab_pitch(size, format) * size.height; }

inline View view_in_slab(const DeviceImage& slab, std::size_t offset, Size size, Format format) {
  const View& all = slab.view();
  offset += all.offset();
  if (all.memory() == Memory::cuda_pointer) {
    return View::cuda(static_cast<std::byte*>(all.handle()) + offset, size, format, slab_pitch(size, format));
  }
  return View::opencl_buffer(static_cast<_cl_mem*>(all.handle()), size, format, slab_pitch(size, format), offset);
}

/// Holds one image at a time. Growing by half each time, it is allocated a few times however many sizes there are.
class GrowingSlab {
 public:
  /// Valid until the next call.
  View view(const Device& device, Size size, Format format) {
    const std::uint64_t bytes = slab_bytes(size, format);
    if (!memory_ || pixel_count(memory_->size()) < bytes) {
      memory_.reset();
      memory_ = device.allocate(slab_size(bytes + bytes / 2), Format::u8x1);
    }
    return view_in_slab(*memory_, 0, size, format);
  }

 private:
  std::optional<DeviceImage> memory_;
};

}  // namespace texflow::command
