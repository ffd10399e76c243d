#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace texflow {

/// The whole file. Throws if it cannot be read or is larger than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Writes beside `path` and renames, so that readers see the old content or the new. Makes missing folders.
void replace_file(const std::filesystem::path& path, std::string_view content);

/// `TEXFLOW_CACHE_DIR`, or `texflow` in the user's cache directory. Empty if there is neither.
std::filesystem::path cache_directory();

}  // namespace texflow
