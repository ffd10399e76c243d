#pragma once

#include <cstdlib>
#include <string>
#include <vector>

namespace texflow {

/// Where CUDA's libraries are sought, in order, each ready for a file's name. The empty one is the system's own path.
inline std::vector<std::string> cuda_library_folders(const std::string& built_with) {
  std::vector<std::string> folders{"", built_with + "/", "/usr/local/cuda/lib64/"};
  if (const char* toolkit = std::getenv("CUDA_PATH")) {
    folders.insert(folders.begin(), {std::string(toolkit) + "/lib64/", std::string(toolkit) + "/lib/"});
  }
  return folders;
}

}  // namespace texflow
