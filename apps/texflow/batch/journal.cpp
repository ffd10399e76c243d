#include "apps/texflow/batch/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>

#include "filters/text/words.hpp"
#include "runtime/core/hash.hpp"
#include "runtime/core/report.hpp"
#include "runtime/io/files.hpp"

namespace texflow::command {
namespace {

constexpr std::string_view journal_prefix = ".texflow-journal-";
constexpr std::string_view journal_title = "texflow journal ";
constexpr std::string_view journal_version = "1";

using JournalFields = std::array<std::uint64_t, 9>;

std::optional<JournalEntry> parse_journal_line(std::string_view line) {
  const auto words = text::split(line, " ");
  JournalFields f{};
  if (words.size() != f.size()) return std::nullopt;
  for (std::size_t i = 0; i < f.size(); ++i) {
    const auto [end, error] = std::from_chars(words[i].begin(), words[i].end(), f.at(i), 16);
    if (error != std::errc() || end != words[i].end()) return std::nullopt;
  }
  return JournalEntry{f[0], {f[1], f[2]}, f[3], f[4], {f[5], f[6]}, f[7], f[8] != 0};
}

std::vector<JournalEntry> read_journal(const fs::path& path, std::size_t at_most = SIZE_MAX) {
  const io::Bytes content = io::read_bytes(path, at_most);
  try {
    return parse_journal(io::as_text(content));
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", path.string(), error.what());
  }
}

[[noreturn]] void fail_on_journal(const fs::path& path, int code) {
  fail(ErrorKind::file, "cannot write the journal {}: {}", path.string(), std::generic_category().message(code));
}

}  // namespace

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
  return fmt::format("\n{:x}", fmt::join(fields, " "));
}

std::vector<JournalEntry> parse_journal(std::string_view text) {
  std::vector<JournalEntry> entries;
  for (const auto line : text::split(text, "\n")) {
    if (const auto entry = parse_journal_line(line)) {
      entries.push_back(*entry);
    } else if (line.starts_with(journal_title) && line.substr(journal_title.size()) != journal_version) {
      fail(ErrorKind::unsupported, "this journal was written by a later texflow, which must be used for this folder");
    }
  }
  return entries;
}

JournalEntries::JournalEntries(const fs::path& folder) : folder_(folder) {
  std::error_code no_folder;
  for (const auto& file : fs::directory_iterator(folder, no_folder)) {
    if (!is_journal(file.path()) || !file.is_regular_file()) continue;
    for (const JournalEntry& entry : read_journal(file.path())) entries_[entry.output_name].push_back(entry);
  }
}

std::optional<JournalEntry> JournalEntries::find(const fs::path& name) const {
  const auto found = entries_.find(hash64(name.native()));
  if (found == entries_.end()) return std::nullopt;
  const auto stamp = stamp_of(folder_ / name);
  for (auto entry = found->second.rbegin(); entry != found->second.rend(); ++entry) {
    if (entry->output == stamp) return *entry;
  }
  return std::nullopt;
}

Journal::Journal(const fs::path& folder, Shard shard)
    : path_(folder / fmt::format("{}{}-of-{}", journal_prefix, shard.index, shard.count)) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail(ErrorKind::file, "cannot make the folder {}: {}", folder.string(), error.message());
  file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (file_ < 0) fail_on_journal(path_, errno);
  try {
    if (flock(file_, LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK) fail(ErrorKind::file, "another run has locked the journal {}", path_.string());
      warn("{} cannot be locked on this file system, so a second run would not be refused", path_.string());
    }
    struct stat status {};
    if (fstat(file_, &status) != 0) fail_on_journal(path_, errno);
    owner_ = std::to_string(status.st_ino);
    if (status.st_size == 0) write(fmt::format("{}{}", journal_title, journal_version));
    read_journal(path_, 2 * journal_title.size());  // For its version.
  } catch (...) {
    close(file_);
    throw;
  }
}

Journal::~Journal() { close(file_); }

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

void Journal::clear_temporary_files() const {
  std::error_code error;
  fs::recursive_directory_iterator file(path_.parent_path(), fs::directory_options::skip_permission_denied, error);
  for (; !error && file != fs::recursive_directory_iterator(); file.increment(error)) {
    if (io::temporary_owner(file->path()) == owner_) unlink(file->path().c_str());
  }
}

}  // namespace texflow::command
