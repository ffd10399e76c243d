// Reading whole files, and writing them whole or not at all. Errors name the path.
#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <string>

#include "runtime/io/bytes.hpp"

namespace texflow::io {

/// The file, or its first `at_most` bytes.
Bytes read_bytes(const std::filesystem::path& path, std::size_t at_most = std::numeric_limits<std::size_t>::max());

struct WriteOptions {
  bool replace = true;     ///< Off, an existing file is an error, even one made a moment ago by another process.
  bool durable = false;    ///< Waits for the disk before renaming: for replacing the only copy of something.
  std::string_view owner;  ///< Part of the temporary name, so that a process can tell its own leftovers.
};

/// Content under a hidden temporary name beside `path`, until `commit`. Without that, it is removed.
class StagedFile {
 public:
  /// Makes missing folders. A file that is replaced passes on its permissions and owner; a device or a pipe is refused.
  StagedFile(std::filesystem::path path, ByteSpan content, const WriteOptions& options = {});
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  /// Its size, inode and modification time are those that the final file will have.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  bool replace_;
};

inline void write_file(const std::filesystem::path& path, ByteSpan content, const WriteOptions& options = {}) {
  StagedFile(path, content, options).commit();
}

/// The `owner` that a temporary file was written with; nothing if it is not one of ours.
std::optional<std::string> temporary_owner(const std::filesystem::path& path);

}  // namespace texflow::io
