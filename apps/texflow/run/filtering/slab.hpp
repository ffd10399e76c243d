// Untyped memory that is allocated once, and holds images of any size in turn.
#pragma once

#include <algorithm>
#include <optional>
#include <texflow/device.hpp>

#include "apps/texflow/common/numbers.hpp"

namespace texflow::command {

/// The size of a `u8x1` image of at least this many bytes.
constexpr Size slab_size(std::uint64_t bytes) {
  constexpr std::uint64_t row = 1 << 16;
  return {row, static_cast<int>(parts_covering(bytes, row))};
}

/// Rows and images start where any device can bind a texture.
constexpr std::size_t slab_pitch(Size size, Format format) {
  return parts_covering<std::size_t>(packed_bytes({size.width, 1}, format), 512) * 512;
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
    if (!memory_ || area_of(memory_->size()) < bytes) {
      memory_.reset();
      memory_ = device.allocate(slab_size(bytes + bytes / 2), Format::u8x1);
    }
    return view_in_slab(*memory_, 0, size, format);
  }

 private:
  std::optional<DeviceImage> memory_;
};

/// Host images that a device reads and writes quickly. An image keeps its memory, but after `reuse` the next ones share
/// it. Growing by half each time, it is allocated a few times however many sizes there are.
class PinnedArena {
 public:
  explicit PinnedArena(const Device& device) : device_(device) {}

  Image image(Size size, Format format) {
    constexpr std::uint64_t least = 1 << 20;
    constexpr std::uint64_t most = 256 << 20;
    constexpr int unpinned_at_first = 8;
    const std::uint64_t bytes = parts_covering<std::uint64_t>(packed_bytes(size, format), 256) * 256;
    if (device_.info().kind == DeviceKind::cpu || used_ + bytes > most) return {size, format};
    if (!memory_ || used_ + bytes > memory_->byte_count()) {
      // Pinning stalls every thread for as long as several ordinary copies take, which a short run does not repay.
      if (!memory_ && ++unpinned_ <= unpinned_at_first) return {size, format};
      memory_.reset();
      const Size larger = slab_size(std::max((used_ + bytes) / 2 * 3, least));
      memory_ = std::make_shared<Image>(device_.allocate_pinned(larger, Format::u8x1));
    }
    used_ += bytes;
    return {size, format, std::shared_ptr<std::byte>(memory_, memory_->data() + used_ - bytes)};
  }

  void reuse() { used_ = 0; }
  void release() {
    memory_.reset();
    reuse();
  }

 private:
  const Device& device_;
  std::shared_ptr<Image> memory_;
  std::uint64_t used_ = 0;
  int unpinned_ = 0;
};

}  // namespace texflow::command
