// What the journals of earlier runs say about the files that are there now.
#pragma once

#include <map>
#include <unordered_map>

#include "apps/texflow/run/files/journal.hpp"

namespace texflow::command {

/// Each folder's journals are read once, when they are first needed. Folders are resolved. Any thread may use it.
class History {
 public:
  /// Throws if a journal there cannot be read.
  void read(const fs::path& folder);

  /// The entry for the file that is now at this name in the folder.
  std::optional<JournalEntry> entry_for(const fs::path& folder, const fs::path& name);

  /// The entry of the run that filtered this file in place, though it may have been renamed or copied since. It looks
  /// in the folders above the file, and in all that were read. It may read the file.
  std::optional<JournalEntry> filtered_in_place(const fs::path& file, Stamp stamp);

 private:
  using ByName = std::unordered_map<std::uint64_t, std::vector<JournalEntry>>;

  /// Latest first.
  std::vector<JournalEntry> entries_named(const fs::path& folder, const fs::path& name);
  const ByName& entries_in(const fs::path& folder);

  std::mutex mutex_;
  std::map<fs::path, ByName> folders_;
  // Of the entries that replaced their inputs.
  std::multimap<Stamp, const JournalEntry*> without_digest_;
  std::map<std::uint64_t, std::unordered_map<std::string, const JournalEntry*>> by_bytes_and_digest_;
};

}  // namespace texflow::command
