// Preloaded into the program, it makes the disk behave as the kind that TEXFLOW_MOCK_DISK names.
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <string>

namespace {

std::atomic<int> locked_file = -1;
std::atomic<ino_t> reads = 0;

bool disk_is(const std::string& kind) {
  const char* named = std::getenv("TEXFLOW_MOCK_DISK");
  return named != nullptr && named == kind;
}

ino_t inode_of(int file) {
  struct stat status {};
  fstat(file, &status);
  return status.st_ino;
}

}  // namespace

#pragma GCC visibility push(default)

extern "C" int flock(int file, int operation) noexcept {
  if (disk_is("smb")) locked_file = operation == LOCK_UN ? -1 : file;
  return static_cast<int>(syscall(SYS_flock, file, operation));
}

// On SMB, a locked file cannot be read through another descriptor.
extern "C" ssize_t read(int file, void* bytes, size_t count) {
  if (const int locked = locked_file; locked >= 0 && file != locked && inode_of(file) == inode_of(locked)) {
    errno = EACCES;
    return -1;
  }
  ++reads;
  return syscall(SYS_read, file, bytes, count);
}

extern "C" int stat(const char* path, struct stat* status) noexcept {
  const int result = fstatat(AT_FDCWD, path, status, 0);
  if (disk_is("exfat")) status->st_ino += reads << 32;  // It numbers a file anew whenever it has forgotten it.
  if (result == 0 || !disk_is("caseless")) return result;
  std::string lower = path;
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return fstatat(AT_FDCWD, lower.c_str(), status, 0);
}

#pragma GCC visibility pop
