#include "runtime/core/files.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "runtime/core/report.hpp"

namespace texflow {
namespace {

struct CloseStdioFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void fail_on_file(std::string_view action, const std::filesystem::path& path, int code) {
  fail(ErrorKind::file, "cannot {} {}: {}", action, path.string(), std::generic_category().message(code));
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, CloseStdioFile> file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail_on_file("read", path, errno);
  std::string content;
  std::array<char, 65536> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    if (content.size() + count > max_bytes) {
      fail(ErrorKind::limit, "{} is larger than the limit of {} bytes", path.string(), max_bytes);
    }
    content.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail_on_file("read", path, errno);
  return content;
}

void replace_file(const std::filesystem::path& path, std::string_view content) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) fail_on_file("write", path, error.value());

  static std::atomic<unsigned> serial = 0;
  std::string temporary;
  std::FILE* file = nullptr;
  do {  // Processes in other containers can have our number.
    temporary = fmt::format("{}.{}-{}.tmp", path.string(), getpid(), ++serial);
    file = std::fopen(temporary.c_str(), "wbxe");
  } while (file == nullptr && errno == EEXIST);
  if (file == nullptr) fail_on_file("write", path, errno);

  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  if (std::fclose(file) != 0 || !written || std::rename(temporary.c_str(), path.c_str()) != 0) {
    const int code = errno;
    std::remove(temporary.c_str());
    fail_on_file("write", path, code);
  }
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
