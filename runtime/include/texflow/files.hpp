// Reading whole files, and writing them whole or not at all. Errors name the path. Any thread may call these.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <texflow/error.hpp>
#include <vector>

namespace texflow {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

/// The same memory, seen as the other type.
inline std::string_view as_text(ByteSpan bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline ByteSpan as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// The file, or its first `at_most` bytes.
TEXFLOW_API Bytes read_bytes(const std::filesystem::path& path,
                             std::size_t at_most = std::numeric_limits<std::size_t>::max());

/// A file's bytes in memory, which the system reads as they are touched. If the file is cut short meanwhile, or its
/// disk fails, touching them raises `SIGBUS`.
class TEXFLOW_API MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  [[nodiscard]] ByteSpan bytes() const { return bytes_; }
  /// Copies a part without touching `bytes`, which takes no memory and throws where that would raise a signal.
  void read(std::uint64_t offset, std::span<std::uint8_t> to) const;
  /// Gives back the memory of a part of `bytes`, and of what lies near it. It can still be read.
  void release(ByteSpan part) const;

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  ByteSpan bytes_;
};

/// Takes a file piece by piece. Each goes on from the last, but for a header that comes at the end.
using ByteSink = std::function<void(std::uint64_t offset, ByteSpan piece)>;

/// How a file is written.
struct WriteOptions {
  bool replace = true;     ///< Off, an existing file is an error, even one made a moment ago by another process.
  bool durable = false;    ///< Waits for the disk before renaming: for replacing the only copy of something.
  std::string_view owner;  ///< Part of the temporary name, so that a process can tell its own leftovers.
};

/// Content under a hidden temporary name beside `path`, until `commit`. Without that, it is removed. Where the
/// file system allows, it has no name at all until it is whole, so a killed process leaves no part of it.
class TEXFLOW_API StagedFile {
 public:
  /// Makes missing folders. A file that is replaced passes on its permissions, its extended attributes (access lists
  /// among them) and, where the system allows, its owner. A device or a pipe is refused.
  StagedFile(std::filesystem::path path, ByteSpan content, const WriteOptions& options = {});
  /// The same for content that `write` gives to a sink. If that throws, nothing is left.
  StagedFile(std::filesystem::path path, const std::function<void(const ByteSink&)>& write,
             const WriteOptions& options = {});
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  /// Its size, inode and modification time are those that the final file will have.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }
  /// Gives the content its name.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  bool replace_;
};

/// Readers see the old content or the new, never a part.
inline void write_file(const std::filesystem::path& path, ByteSpan content, const WriteOptions& options = {}) {
  StagedFile(path, content, options).commit();
}

/// The `owner` that a temporary file was written with; nothing if it is not one of ours.
TEXFLOW_API std::optional<std::string> temporary_owner(const std::filesystem::path& path);

}  // namespace texflow
