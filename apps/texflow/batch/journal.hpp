// The hidden record, in an output folder, of what was written there and from what.
//
// Its first line names the version. Each other line is an entry, appended before its file gets its final name. An
// entry counts only while that file has the size and time that it states, so a crash at any moment leaves nothing to
// undo.
#pragma once

#include <mutex>
#include <unordered_map>

#include "apps/texflow/batch/options.hpp"

namespace texflow::command {

/// Enough of a file's state to notice that it changed.
struct Stamp {
  std::uint64_t bytes = 0;
  std::uint64_t modified = 0;  ///< In nanoseconds.
  friend bool operator==(const Stamp&, const Stamp&) = default;
};

/// Nothing if there is no such file. A link is followed.
std::optional<Stamp> stamp_of(const fs::path& path);

/// Names are kept as hashes, so any bytes may be in them.
struct JournalEntry {
  std::uint64_t output_name = 0;  ///< Relative to the journal's folder.
  Stamp output;
  std::uint64_t input_name = 0;  ///< `Input::name`, which outlasts a move of the input folder.
  std::uint64_t input_path = 0;  ///< Absolute, which tells a changed input from another of the same name.
  Stamp input;
  std::uint64_t recipe = 0;
  bool replaced_input = false;
  friend bool operator==(const JournalEntry&, const JournalEntry&) = default;
};

bool is_journal(const fs::path& path);

/// Each entry starts a line, so that one torn by a full disk cannot spoil the next.
std::string journal_line(const JournalEntry& entry);
/// Passes over torn lines. Throws if the journal is of a later version.
std::vector<JournalEntry> parse_journal(std::string_view text);

/// The entries of every shard's journal in a folder, as they were when it was made.
class JournalEntries {
 public:
  explicit JournalEntries(const fs::path& folder);
  /// The entry for the file that is now at this name.
  [[nodiscard]] std::optional<JournalEntry> find(const fs::path& name) const;

 private:
  fs::path folder_;
  std::unordered_map<std::uint64_t, std::vector<JournalEntry>> entries_;
};

/// One shard's journal, locked for as long as this exists. Any thread may append.
class Journal {
 public:
  /// Makes the folder. Throws if another run holds the lock, or if the journal is of a later version.
  Journal(const fs::path& folder, Shard shard);
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  /// `durable` waits for the disk.
  void append(const JournalEntry& entry, bool durable);

  /// For `io::WriteOptions`: the same in every run that uses this journal, and in no other.
  [[nodiscard]] const std::string& owner() const { return owner_; }
  /// Removes what killed runs on this journal left behind.
  void clear_temporary_files() const;

 private:
  void write(std::string_view text);

  fs::path path_;
  int file_ = -1;
  std::string owner_;
  std::mutex mutex_;
};

}  // namespace texflow::command
