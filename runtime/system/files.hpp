#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <texflow/files.hpp>

namespace texflow {

/// The whole file. Throws if it cannot be read or is larger than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// `write_file`, for text.
inline void replace_file(const std::filesystem::path& path, std::string_view text) { write_file(path, as_bytes(text)); }

/// `TEXFLOW_CACHE_DIR`, or `texflow` in the user's cache directory. Empty if there is neither.
std::filesystem::path cache_directory();

}  // namespace texflow
