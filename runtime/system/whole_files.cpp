#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <texflow/files.hpp>
#include <tuple>
#include <utility>

#include "runtime/core/errors.hpp"

namespace texflow {
namespace {

// Temporary names are `.texflow-PID.SERIAL-OWNER.tmp`: short, however long the final name is.
constexpr std::string_view temporary_prefix = ".texflow-";
constexpr std::string_view temporary_suffix = ".tmp";
std::atomic<unsigned> temporary_serial = 0;

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() {
    if (number_ >= 0) close();
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  /// Network file systems report a full disk here.
  bool close() { return ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

[[noreturn]] void fail_with_errno(std::string_view action, const std::filesystem::path& path, int code = errno) {
  fail(ErrorKind::file, "cannot {} {}: {}", action, path.string(), std::generic_category().message(code));
}

bool write_fully(int descriptor, std::uint64_t offset, ByteSpan content) {
  while (!content.empty()) {
    const ssize_t count = pwrite(descriptor, content.data(), content.size(), static_cast<off_t>(offset));
    if (count < 0 && errno != EINTR) return false;
    if (count <= 0) continue;
    content = content.subspan(count);
    offset += count;
  }
  return true;
}

bool rename_unless_taken(const char* from, const char* to) {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
  if (errno == EEXIST) return false;
  if (link(from, to) == 0) {  // NFS lacks the flag, but has links.
    unlink(from);
    return true;
  }
  struct stat status {};
  if (lstat(to, &status) != 0) return std::rename(from, to) == 0;  // Some FUSE mounts have neither.
  errno = EEXIST;
  return false;
}

/// A file in the folder that a killed process does not leave behind, or -1 where the system has none.
int open_nameless(const std::filesystem::path& folder, mode_t mode) {
  static const bool can_be_named = access("/proc/self/fd", X_OK) == 0;
  return can_be_named ? open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
}

/// Gives `make` temporary names beside `path` until one is free, and returns that.
template <class Make>
std::filesystem::path make_temporary(const std::filesystem::path& path, std::string_view owner, Make make) {
  while (true) {  // A process in another container can have our number.
    std::filesystem::path name = path.parent_path() / fmt::format("{}{}.{}-{}{}", temporary_prefix, getpid(),
                                                                  ++temporary_serial, owner, temporary_suffix);
    if (make(name.c_str())) return name;
    if (errno != EEXIST) fail_with_errno("write", path);
  }
}

/// What a call of the `getxattr` family gives, which is asked for its size first.
template <class Call>
std::optional<std::string> attribute_text(Call call) {
  std::string text(std::max<ssize_t>(call(nullptr, 0), 0), '\0');
  const ssize_t size = call(text.data(), text.size());
  if (size < 0 || static_cast<std::size_t>(size) > text.size()) return std::nullopt;
  text.resize(size);
  return text;
}

/// False if one of the user's own is lost. The system's are copied where it allows.
bool copy_attributes(const char* from, int to) {
  const auto list = [&](char* text, std::size_t size) { return listxattr(from, text, size); };
  const std::string names = attribute_text(list).value_or("");
  for (std::size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
    const char* name = &names[at];
    const auto value = attribute_text([&](char* text, std::size_t size) { return getxattr(from, name, text, size); });
    const bool copied = value && fsetxattr(to, name, value->data(), value->size(), 0) == 0;
    if (!copied && std::string_view(name).starts_with("user.") && errno != ENOTSUP && errno != EACCES) return false;
  }
  return true;
}

}  // namespace

Bytes read_bytes(const std::filesystem::path& path, std::size_t at_most) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (file.number() < 0 || fstat(file.number(), &status) != 0) fail_with_errno("read", path);
  // One byte more than the size, to meet the end without growing.
  Bytes bytes(std::min(static_cast<std::size_t>(status.st_size) + 1, at_most));
  std::size_t filled = 0;
  while (filled < at_most) {
    if (filled == bytes.size()) bytes.resize(std::min(2 * filled + 65536, at_most));
    const ssize_t count = ::read(file.number(), &bytes[filled], bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_with_errno("read", path);
    if (count > 0) filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

MappedFile::MappedFile(const std::filesystem::path& path) : path_(path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (file.number() < 0 || fstat(file.number(), &status) != 0) fail_with_errno("read", path);
  if (!S_ISREG(status.st_mode)) fail(ErrorKind::file, "cannot map {}: it is not a regular file", path.string());
  if (status.st_size > 0) {
    const void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start == MAP_FAILED) fail_with_errno("map", path);
    bytes_ = {static_cast<const std::uint8_t*>(start), static_cast<std::size_t>(status.st_size)};
  }
  descriptor_ = file.release();
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<std::uint8_t*>(bytes_.data()), bytes_.size());
  close(descriptor_);
}

void MappedFile::read(std::uint64_t offset, std::span<std::uint8_t> to) const {
  while (!to.empty()) {
    const ssize_t count = pread(descriptor_, to.data(), to.size(), static_cast<off_t>(offset));
    if (count == 0) fail(ErrorKind::file, "cannot read {}: it ends too soon", path_.string());
    if (count < 0 && errno != EINTR) fail_with_errno("read", path_);
    if (count < 0) continue;
    to = to.subspan(count);
    offset += count;
  }
}

void MappedFile::release(ByteSpan part) const {
  if (part.empty()) return;
  require(part.data() >= bytes_.data() && part.data() + part.size() <= bytes_.data() + bytes_.size(),
          "release: the bytes are not the file's");
  constexpr std::size_t around = 2 << 20;  // Touching a page may bring in so many of its neighbours.
  const auto offset = static_cast<std::size_t>(part.data() - bytes_.data());
  const std::size_t first = (std::max(offset / around, std::size_t{1}) - 1) * around;
  const std::size_t end = std::min(offset + part.size() + around, bytes_.size());
  madvise(const_cast<std::uint8_t*>(&bytes_[first]), end - first, MADV_DONTNEED);
}

StagedFile::StagedFile(std::filesystem::path path, ByteSpan content, const WriteOptions& options)
    : StagedFile(
          std::move(path), [content](const ByteSink& sink) { sink(0, content); }, options) {}

StagedFile::StagedFile(std::filesystem::path path, const std::function<void(const ByteSink&)>& write,
                       const WriteOptions& options)
    : path_(std::move(path)), replace_(options.replace) {
  std::error_code error;
  if (path_.has_parent_path()) std::filesystem::create_directories(path_.parent_path(), error);
  if (error) fail_with_errno("write", path_, error.value());

  struct stat replaced {};
  const bool replaces = replace_ && stat(path_.c_str(), &replaced) == 0;
  if (replaces && !S_ISREG(replaced.st_mode)) {
    fail(ErrorKind::file, "cannot write {}: it exists, and is not a regular file", path_.string());
  }
  const mode_t mode = replaces ? 0600 : 0666;  // Attributes can be set only while the file is writable.

  int number = open_nameless(path_.parent_path(), mode);
  if (number < 0) {
    temporary_ = make_temporary(path_, options.owner, [&](const char* name) {
      number = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
      return number >= 0;
    });
  }

  Descriptor file(number);
  const bool has_attributes = !replaces || copy_attributes(path_.c_str(), number);
  if (replaces && has_attributes) {  // Each where it is allowed: only root can give a file away.
    std::ignore = fchown(number, static_cast<uid_t>(-1), replaced.st_gid);
    fchmod(number, replaced.st_mode & 0777);
    std::ignore = fchown(number, replaced.st_uid, static_cast<gid_t>(-1));
  }
  try {
    if (!has_attributes) fail_with_errno("write", path_);
    write([&](std::uint64_t offset, ByteSpan piece) {
      if (!write_fully(number, offset, piece)) fail_with_errno("write", path_);
    });
    if (temporary_.empty()) {
      const std::string nameless = fmt::format("/proc/self/fd/{}", number);
      temporary_ = make_temporary(path_, options.owner, [&](const char* name) {
        return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
      });
    }
    if ((options.durable && fsync(number) != 0) || !file.close()) fail_with_errno("write", path_);
  } catch (...) {
    if (!temporary_.empty()) unlink(temporary_.c_str());
    throw;
  }
}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void StagedFile::commit() {
  const bool renamed = replace_ ? std::rename(temporary_.c_str(), path_.c_str()) == 0
                                : rename_unless_taken(temporary_.c_str(), path_.c_str());
  if (!renamed) fail_with_errno("write", path_);
  temporary_.clear();
}

std::optional<std::string> temporary_owner(const std::filesystem::path& path) {
  const std::string name = path.filename();
  if (!name.starts_with(temporary_prefix) || !name.ends_with(temporary_suffix)) return std::nullopt;
  const std::size_t dash = name.find_first_not_of("0123456789.", temporary_prefix.size());
  if (name[dash] != '-') return std::nullopt;
  return name.substr(dash + 1, name.size() - temporary_suffix.size() - dash - 1);
}

}  // namespace texflow
