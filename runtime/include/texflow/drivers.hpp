// Drivers and NVIDIA's libraries are loaded when they are first needed. Nothing here starts one.
#pragma once

#include <filesystem>
#include <texflow/export.hpp>
#include <vector>

namespace texflow {

/// Names a place in which to seek NVRTC and nvJPEG: a CUDA Toolkit, the folder `site-packages/nvidia` of NVIDIA's
/// wheels for CUDA 12 or 13, or the libraries' own folder. It need not exist. Call it before devices are listed or
/// opened.
TEXFLOW_API void add_cuda_folder(const std::filesystem::path& folder);

/// Where those libraries are sought, in order: `CUDA_PATH`, the added places, the system's own search path (an empty
/// entry), the toolkit that texflow was built with, and `/usr/local/cuda`. The first that suits the driver and the card
/// is taken.
TEXFLOW_API std::vector<std::filesystem::path> cuda_folders();

/// Whether this process was forked from one that had listed or opened a device. No driver survives that, so every call
/// that needs a device then throws. Objects from the parent may still be destroyed.
TEXFLOW_API bool forked_from_devices() noexcept;

}  // namespace texflow
