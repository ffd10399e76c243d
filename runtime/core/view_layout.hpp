// Where a view's pixels lie in memory.
#pragma once

#include <texflow/view.hpp>

namespace texflow {

/// Whether the driver chooses the layout, so that plain loads and stores cannot reach the pixels.
constexpr bool is_tiled(Memory memory) { return memory == Memory::cuda_array || memory == Memory::opencl_image; }

/// Whether arrays, images and textures can hold the depth.
constexpr bool has_texels(Depth depth) { return depth <= Depth::f32; }

/// Bytes from a pixel to the next in its row, in linear memory.
inline std::size_t pixel_step(const View& view) {
  return view.plane_pitch() != 0 ? sample_bytes(depth_of(view.format())) : pixel_bytes(view.format());
}

/// The first pixel's address in host or CUDA memory.
inline std::uintptr_t address_of(const View& view) {
  return reinterpret_cast<std::uintptr_t>(view.handle()) + view.offset();
}

/// Bytes from the first pixel to the end of the last, in linear memory.
inline std::uint64_t extent_of(const View& view) {
  return view.plane_pitch() * (channels_of(view.format()) - 1) + view.pitch() * (view.size().height - 1) +
         pixel_step(view) * view.size().width;
}

/// Whether one starts before the other ends, and so may share bytes with it. Both lie in one linear memory.
inline bool extents_meet(const View& first, const View& second) {
  return address_of(first) < address_of(second) + extent_of(second) &&
         address_of(second) < address_of(first) + extent_of(first);
}

}  // namespace texflow
