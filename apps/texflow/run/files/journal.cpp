#include "apps/texflow/run/files/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <texflow/files.hpp>
#include <thread>

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/names.hpp"

namespace texflow::command {
namespace {

constexpr std::string_view journal_prefix = ".texflow-journal-";
constexpr std::string_view journal_title = "texflow journal ";
constexpr std::uint64_t journal_version = 1;
constexpr std::size_t digest_length = 32;

using JournalFields = std::array<std::uint64_t, 9>;

std::optional<JournalEntry> parse_journal_line(std::string_view line) {
  const auto words = parts_of(line, " ");
  JournalFields f{};
  if (words.size() != f.size() && words.size() != f.size() + 1) return std::nullopt;
  for (std::size_t i = 0; i < f.size(); ++i) {
    const auto [end, error] = std::from_chars(words[i].begin(), words[i].end(), f.at(i), 16);
    if (error != std::errc() || end != words[i].end()) return std::nullopt;
  }
  JournalEntry entry{f[0], {f[1], f[2]}, f[3], f[4], {f[5], f[6]}, f[7], f[8] != 0};
  if (words.size() > f.size() && words.back().size() == digest_length) entry.digest = words.back();
  return entry;
}

bool names_later_version(std::string_view line) {
  std::uint64_t version = 0;
  if (line.starts_with(journal_title)) std::from_chars(line.begin() + journal_title.size(), line.end(), version);
  return version > journal_version;
}

std::vector<JournalEntry> read_journal(const fs::path& path, std::size_t at_most = SIZE_MAX) {
  Bytes content;
  const auto read = [&] { content = read_bytes(path, at_most); };
  // On an SMB share, a shard that is starting makes its journal unreadable for a moment.
  if (failure_of(read)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    read();
  }
  try {
    return parse_journal(as_text(content));
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", path.string(), error.what());
  }
}

[[noreturn]] void fail_on_journal(const fs::path& path, int code) {
  fail(ErrorKind::file, "cannot write the journal {}: {}", path.string(), std::generic_category().message(code));
}

}  // namespace

// FAT and zip keep two seconds, tar one, and exFAT 10 ms. NTFS, and programs that hold a time as a double, keep about a
// microsecond.
std::uint64_t Stamp::rounding() const {
  for (const std::uint64_t step : {2'000'000'000, 1'000'000'000, 10'000'000}) {
    if (modified % step == 0) return step;
  }
  return 1'000;
}

bool Stamp::matches(Stamp recorded) const {
  return bytes == recorded.bytes &&
         std::max(modified, recorded.modified) - std::min(modified, recorded.modified) < rounding();
}

std::optional<Stamp> stamp_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return Stamp{static_cast<std::uint64_t>(status.st_size),
               static_cast<std::uint64_t>(status.st_mtim.tv_sec) * 1'000'000'000 + status.st_mtim.tv_nsec};
}

bool is_journal(const fs::path& path) { return path.filename().native().starts_with(journal_prefix); }

std::string journal_line(const JournalEntry& entry) {
  const JournalFields fields{entry.output_name,    entry.output.bytes, entry.output.modified,
                             entry.input_name,     entry.input_path,   entry.input.bytes,
                             entry.input.modified, entry.recipe,       entry.replaced_input};
  const std::string line = fmt::format("\n{:x}", fmt::join(fields, " "));
  return entry.digest.empty() ? line : fmt::format("{0} {1}{0}", line, entry.digest);
}

std::vector<JournalEntry> parse_journal(std::string_view text) {
  std::vector<JournalEntry> entries;
  std::string_view last;
  // A crash can leave zeros where an append was to go.
  for (const auto line : parts_of(text, {"\n\r\0", 3})) {
    const bool repeats = !entries.empty() && last.size() == line.size() + 1 + digest_length && last.starts_with(line);
    if (!line.empty()) last = line;
    if (const auto entry = parse_journal_line(line); entry && !repeats) {
      entries.push_back(*entry);
    } else if (names_later_version(line)) {
      fail(ErrorKind::unsupported, "this journal was written by a later texflow, which must be used for this folder");
    }
  }
  return entries;
}

std::vector<JournalEntry> read_journals(const fs::path& folder) {
  std::vector<JournalEntry> entries;
  std::error_code no_folder;
  for (const auto& file : fs::directory_iterator(folder, no_folder)) {
    if (!is_journal(file.path()) || !file.is_regular_file()) continue;
    const std::vector<JournalEntry> more = read_journal(file.path());
    entries.insert(entries.end(), more.begin(), more.end());
  }
  return entries;
}

Journal::Journal(const fs::path& folder, Shard shard)
    : path_(folder / fmt::format("{}{}-of-{}", journal_prefix, shard.index, shard.count)), shard_(shard) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail(ErrorKind::file, "cannot make the folder {}: {}", folder.string(), error.message());
  file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (file_ < 0) fail_on_journal(path_, errno);
  try {
    lock();
    read_journal(path_, 2 * journal_title.size());  // For its version.
  } catch (...) {
    close(file_);
    throw;
  }
}

Journal::~Journal() { close(file_); }

void Journal::lock() {
  const auto check = [&](int result) {
    if (result == 0) return;
    if (errno == EWOULDBLOCK || errno == EACCES)
      fail(ErrorKind::file, "another run has locked the journal {}", path_.string());
    warn("{} cannot be locked on this file system, so a second run would not be refused", path_.string());
  };
  check(flock(file_, LOCK_EX | LOCK_NB));
  if (lseek(file_, 0, SEEK_END) == 0) write(fmt::format("{}{}", journal_title, journal_version));
  if (!failure_of([&] { read_bytes(path_, 1); })) return;
  // On an SMB share a lock keeps readers out, other shards too. One on a byte far beyond the end is in nobody's way.
  flock(file_, LOCK_UN);
  struct flock beyond {};
  beyond.l_type = F_WRLCK;
  beyond.l_start = off_t{1} << 60;
  beyond.l_len = 1;
  check(fcntl(file_, F_OFD_SETLK, &beyond));
}

void Journal::append(const JournalEntry& entry, bool durable) {
  write(journal_line(entry));
  if (durable && fdatasync(file_) != 0) fail_on_journal(path_, errno);
}

void Journal::write(std::string_view text) {
  const std::lock_guard lock(mutex_);
  while (!text.empty()) {
    const auto written = ::write(file_, text.data(), text.size());
    if (written < 0) fail_on_journal(path_, errno);
    text.remove_prefix(written);
  }
}

std::string Journal::owner_of(const fs::path& name) const {
  return fmt::format("{}of{}up{}", shard_.index, shard_.count, std::distance(name.begin(), name.end()) - 1);
}

void Journal::clear_temporary_files() const {
  std::error_code error;
  fs::recursive_directory_iterator file(path_.parent_path(), fs::directory_options::skip_permission_denied, error);
  for (; !error && file != fs::recursive_directory_iterator(); file.increment(error)) {
    const auto owner = temporary_owner(file->path());
    if (owner && owner == owner_of(file->path().lexically_relative(path_.parent_path()))) unlink(file->path().c_str());
  }
}

}  // namespace texflow::command
