// The hidden record, in an output folder, of what was written there and from what.
//
// Its first line names the version. Each other line is an entry, appended before its file gets its final name. An
// entry counts only while that file is as it states, so a crash at any moment leaves nothing to undo.
//
// An entry for a replaced input is written twice, first with a digest of the result and then without. So the result is
// known under any name and time, and a journal that lost the end of its last line has lost nothing.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "apps/texflow/run/options.hpp"

namespace texflow::command {

/// Enough of a file's state to notice that it changed.
struct Stamp {
  std::uint64_t bytes = 0;
  std::uint64_t modified = 0;                                     ///< In nanoseconds.
  friend auto operator<=>(const Stamp&, const Stamp&) = default;  // NOLINT(modernize-use-nullptr)

  /// Whether it is `recorded`, or what tar, zip or another kind of disk leaves of that by rounding its time.
  [[nodiscard]] bool matches(Stamp recorded) const;
  /// How far `matches` lets the times differ.
  [[nodiscard]] std::uint64_t rounding() const;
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
  std::string digest;  ///< Of an output that replaced its input. Release 1.0 wrote none.
  friend bool operator==(const JournalEntry&, const JournalEntry&) = default;
};

bool is_journal(const fs::path& path);

/// Each entry starts a line, so that one torn by a full disk cannot spoil the next.
std::string journal_line(const JournalEntry& entry);
/// Passes over torn lines. Throws if the journal is of a later version.
std::vector<JournalEntry> parse_journal(std::string_view text);
/// The entries of every shard's journal in a folder.
std::vector<JournalEntry> read_journals(const fs::path& folder);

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

  /// For `WriteOptions`, of a file at this name below the journal's folder. It tells the shard and how far up the
  /// journal is, and so differs from that of any other journal's file in the same folder.
  [[nodiscard]] std::string owner_of(const fs::path& name) const;
  /// Removes what killed runs on this journal left behind.
  void clear_temporary_files() const;

 private:
  void lock();
  void write(std::string_view text);

  fs::path path_;
  Shard shard_;
  int file_ = -1;
  std::mutex mutex_;
};

}  // namespace texflow::command
