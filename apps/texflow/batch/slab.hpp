// Untyped memory that is allocated once, and holds images of any size in turn.
#pragma once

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

}  // namespace texflow::command
