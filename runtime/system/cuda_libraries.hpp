// Finding the libraries of the CUDA Toolkit, of which a machine often has several versions.
#pragma once

#include <fmt/core.h>

#include <array>
#include <optional>

#include "runtime/system/shared_library.hpp"

namespace texflow {

/// Loads each `lib<name>` in `cuda_folders` that the driver can run, until `load` gives something for one.
/// `driver_version` is 13000 for CUDA 13.0, or 0 for any.
template <class Load>
std::invoke_result_t<Load, SharedLibrary&> first_cuda_library(std::string_view name, int driver_version, Load load) {
  constexpr std::array<std::pair<int, const char*>, 3> releases{{{13000, "13"}, {12000, "12"}, {11000, "11.2"}}};
  for (const std::filesystem::path& folder : cuda_folders()) {
    for (const auto& [needed, suffix] : releases) {
      if (driver_version != 0 && driver_version < needed) continue;
      SharedLibrary library(folder / fmt::format("lib{}.so.{}", name, suffix));
      if (!library.is_open()) continue;
      if (auto loaded = load(library)) return loaded;
    }
  }
  return {};
}

/// What to do when there is none.
inline std::string cuda_library_remedy(int driver_version) {
  const int major = driver_version == 0 ? 13 : std::min(driver_version / 1000, 13);
  return fmt::format(
      "install the CUDA {0} Toolkit, or name its folder in CUDA_PATH; in Python, pip install \"texflow[cu{0}]\"",
      std::max(major, 12));
}

}  // namespace texflow
