#pragma once

#include <array>
#include <bitset>
#include <texflow/device.hpp>

#include "runtime/core/view_layout.hpp"

namespace texflow::backend {

inline constexpr std::array all_storages{Storage::buffer, Storage::pitch, Storage::array, Storage::texel,
                                         Storage::image};
inline constexpr std::size_t storage_count = all_storages.size();
/// The formats whose depth `has_texels`, which come first.
inline constexpr std::size_t format_count = 20;

constexpr std::size_t index_of(Storage storage) { return static_cast<std::size_t>(storage); }

/// Whether its memory is tiled.
constexpr bool is_tiled(Storage storage) { return storage == Storage::array || storage == Storage::image; }

/// Textures have no three-channel texels, so such a pixel is three one-channel texels.
constexpr int texels_per_pixel(Format format) { return channels_of(format) == 3 ? 3 : 1; }
constexpr Format texel_format(Format format) {
  return channels_of(format) == 3 ? static_cast<Format>(static_cast<int>(format) - 2) : format;
}

/// What a device can do, as plain data: the planner needs nothing else.
struct Abilities {
  DeviceInfo info;
  int compute_capability = 0;  ///< 90 for sm_90; 0 for other vendors.
  int compute_units = 1;
  int max_group_threads = 256;
  std::size_t max_shared_bytes = 32768;
  std::size_t max_argument_bytes = 1024;
  std::uint64_t max_allocation = 0;
  std::size_t cache_bytes = 0;  ///< Of the last level.

  /// For each storage, the texel formats that it can hold.
  std::array<std::bitset<format_count>, storage_count> texel_formats;
  Size max_tiled;          ///< In texels, of an array or image.
  Size max_pitch_texture;  ///< In texels.
  std::size_t max_texture_pitch = 0;
  std::uint64_t max_texels = 0;  ///< Of a 1D image over a buffer.
  std::size_t texture_base_alignment = 512;
  std::size_t texture_pitch_alignment = 32;  ///< In bytes on CUDA, in texels on OpenCL.
  bool images_alias_buffers = false;
  bool has_doubles = true;
  /// A CPU device that runs a group's threads in the lanes of its vectors, as Mesa's llvmpipe does.
  bool emulates_gpu = false;

  /// Whether the variants for CPUs suit it, in which one thread works along rows.
  [[nodiscard]] bool is_cpu() const { return info.kind == DeviceKind::cpu && !emulates_gpu; }
  /// Whether its compiler takes CUDA C++, and not OpenCL C.
  [[nodiscard]] bool compiles_cuda() const { return info.api == Api::cuda; }
  /// NVIDIA's compilers, for OpenCL too, take PTX instructions inline.
  [[nodiscard]] bool has_inline_ptx() const { return compute_capability >= 75; }
  /// Whether it interpolates in 3D textures to a known precision, which OpenCL does not promise.
  [[nodiscard]] bool has_volumes() const { return info.api == Api::cuda; }
  /// Whether a table can name any memory or texture, so that one launch serves items that lie apart.
  [[nodiscard]] bool has_handles_in_tables() const { return info.api == Api::cuda; }
  /// Whether kernels can copy from global to shared memory past their registers.
  [[nodiscard]] bool has_async_copies() const { return compute_capability >= 80; }
  /// Whether a kernel may be started while the one before it ends, and wait for that itself.
  [[nodiscard]] bool has_early_launch() const { return info.api == Api::cuda && compute_capability >= 90; }
  /// Whether its texture unit interpolates 2D images with 8-bit fractions. OpenCL promises no precision.
  [[nodiscard]] bool has_known_filtering() const { return info.api == Api::cuda; }
  /// Whether a kernel's shared memory is sized with each launch, and not in its source.
  [[nodiscard]] bool sizes_shared_at_launch() const { return info.api == Api::cuda; }
  /// Most OpenCL drivers compile one program at a time.
  [[nodiscard]] bool compiles_in_parallel() const { return info.api == Api::cuda; }
  /// Whether a texture over the caller's memory keeps that from being freed.
  [[nodiscard]] bool textures_hold_memory() const { return info.api == Api::opencl; }
  /// Whether queued work may wait until `Queue::mark` submits it.
  [[nodiscard]] bool defers_work() const { return info.api == Api::opencl; }
  /// The one storage that `is_tiled` here.
  [[nodiscard]] Storage tiled_storage() const { return info.api == Api::cuda ? Storage::array : Storage::image; }
  /// As in a device's id.
  [[nodiscard]] const char* api_name() const { return info.api == Api::cuda ? "cuda" : "opencl"; }
  /// The kind of device, by which `data/rules` gives its defaults.
  [[nodiscard]] const char* device_class() const {
    if (info.api == Api::cuda) return "cuda";
    return is_cpu() ? "opencl cpu" : compute_capability > 0 ? "opencl nvidia" : "opencl gpu";
  }
  /// Whether kernels can use the 8-bit `mma.m16n8k32`.
  [[nodiscard]] bool has_integer_mma() const { return compute_capability >= 80; }

  /// Why an image that texflow allocates cannot have this storage. Empty if it can.
  [[nodiscard]] std::string obstacle(Storage storage, Format format, Size size) const;
  /// Fills `info.storages` from `texel_formats`.
  void list_storages();
};

/// The pitch of linear images that texflow allocates; every texture unit and vector access accepts it.
std::size_t aligned_pitch(Size size, Format format);

}  // namespace texflow::backend
