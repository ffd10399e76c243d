#include "apps/texflow/run/files/input_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "apps/texflow/common/names.hpp"

namespace texflow::command {
namespace {

// A file is looked for by its inode, which lasts while it is edited, and by its stamp, which lasts while exFAT
// renumbers it. Paths would not do on a disk that is mounted twice, or that ignores letter case.
std::vector<std::uint64_t> keys_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {hash_of(resolved(path).native())};
  return {hash_of(fmt::format("{} {}", status.st_dev, status.st_ino)),
          hash_of(fmt::format("{} {} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec))};
}

}  // namespace

bool InputFiles::contains(const fs::path& path) {
  std::call_once(known_, [&] {
    for (const Input& input : inputs_.all) {
      for (const std::uint64_t key : keys_of(input.path)) by_key_.emplace(key, &input);
    }
  });
  const auto is_it = [&](const auto& known) {
    std::error_code broken_link;
    return fs::equivalent(path, known.second->path, broken_link) ||
           (broken_link && resolved(path) == resolved(known.second->path));
  };
  return std::ranges::any_of(keys_of(path), [&](std::uint64_t key) {
    const auto [first, last] = by_key_.equal_range(key);
    return std::any_of(first, last, is_it);
  });
}

}  // namespace texflow::command
