#include "runtime/system/files.hpp"

#include <cstdlib>

#include "runtime/core/errors.hpp"

namespace texflow {

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const Bytes content = read_bytes(path, std::max(max_bytes, max_bytes + 1));
  if (content.size() > max_bytes) {
    fail(ErrorKind::limit, "{} is larger than the limit of {} bytes", path.string(), max_bytes);
  }
  return std::string(as_text(content));
}

std::filesystem::path cache_directory() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (auto chosen = variable("TEXFLOW_CACHE_DIR"); !chosen.empty()) return chosen;
  if (auto cache = variable("XDG_CACHE_HOME"); cache.is_absolute()) return cache / "texflow";
  if (auto home = variable("HOME"); !home.empty()) return home / ".cache" / "texflow";
  return {};
}

}  // namespace texflow
