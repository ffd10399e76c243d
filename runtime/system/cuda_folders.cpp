#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <texflow/drivers.hpp>

#include "runtime/core/errors.hpp"

namespace texflow {
namespace {

struct AddedPlaces {
  std::mutex mutex;
  std::vector<std::filesystem::path> paths;
};

AddedPlaces& added_places() {
  static auto& places = *new AddedPlaces;  // Static objects may open a device as they go.
  return places;
}

void add_folders_of(const std::filesystem::path& place, std::vector<std::filesystem::path>& folders) {
  // A toolkit's, the wheels' for CUDA 13, and the wheels' for CUDA 12.
  constexpr std::array within{"lib64", "lib", "cu13/lib", "cuda_nvrtc/lib", "nvjpeg/lib", ""};
  for (const char* part : within) {
    std::error_code missing;
    const auto folder = std::filesystem::canonical(place / part, missing);
    if (!missing && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
}

}  // namespace

void add_cuda_folder(const std::filesystem::path& folder) {
  require(!folder.empty(), "add_cuda_folder: the name is empty");
  const std::lock_guard lock(added_places().mutex);
  added_places().paths.push_back(std::filesystem::absolute(folder));
}

std::vector<std::filesystem::path> cuda_folders() {
  std::vector<std::filesystem::path> folders;
  if (const char* named = std::getenv("CUDA_PATH"); named != nullptr && *named != '\0') add_folders_of(named, folders);
  const std::lock_guard lock(added_places().mutex);
  for (const auto& place : added_places().paths) add_folders_of(place, folders);
  folders.emplace_back();
#if TEXFLOW_HAS_CUDA
  add_folders_of(TEXFLOW_CUDA_LIBRARY_DIR, folders);
#endif
  add_folders_of("/usr/local/cuda", folders);
  return folders;
}

}  // namespace texflow
