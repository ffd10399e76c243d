#include "apps/texflow/run/files/history.hpp"

#include <texflow/files.hpp>

#include "apps/texflow/common/names.hpp"

namespace texflow::command {
namespace {

// A file can have a result's bytes by chance: a mirrored copy that was there before its original was flipped, say.
// Archives, which keep whole seconds, may shift times by hours, so theirs prove nothing.
bool is_older(Stamp file, Stamp result) {
  return file.rounding() < 1'000'000'000 && file.modified < result.modified && !file.matches(result);
}

}  // namespace

void History::read(const fs::path& folder) {
  const std::lock_guard lock(mutex_);
  entries_in(folder);
}

const History::ByName& History::entries_in(const fs::path& folder) {
  if (const auto known = folders_.find(folder); known != folders_.end()) return known->second;
  std::vector<JournalEntry> entries = read_journals(folder);
  ByName& by_name = folders_[folder];
  for (JournalEntry& entry : entries) by_name[entry.output_name].push_back(std::move(entry));
  for (const auto& [name, named] : by_name) {
    for (const JournalEntry& entry : named) {
      if (!entry.digest.empty()) {
        const JournalEntry*& first = by_bytes_and_digest_[entry.output.bytes][entry.digest];
        if (first == nullptr || entry.output < first->output) first = &entry;
      } else if (entry.replaced_input) {
        without_digest_.emplace(entry.output, &entry);
      }
    }
  }
  return by_name;
}

std::vector<JournalEntry> History::entries_named(const fs::path& folder, const fs::path& name) {
  const std::lock_guard lock(mutex_);
  const ByName& by_name = entries_in(folder);
  const auto found = by_name.find(hash_of(name.native()));
  if (found == by_name.end()) return {};
  return {found->second.rbegin(), found->second.rend()};
}

std::optional<JournalEntry> History::entry_for(const fs::path& folder, const fs::path& name) {
  const std::vector<JournalEntry> entries = entries_named(folder, name);
  const auto stamp = entries.empty() ? std::nullopt : stamp_of(folder / name);
  for (const JournalEntry& entry : entries) {
    if (stamp && stamp->matches(entry.output)) return entry;
  }
  return std::nullopt;
}

std::optional<JournalEntry> History::filtered_in_place(const fs::path& file, Stamp stamp) {
  std::string digest;
  const auto own_digest = [&]() -> const std::string& {
    if (digest.empty()) digest = digest_of_file(file);
    return digest;
  };
  for (fs::path folder = file; folder.has_relative_path();) {
    folder = folder.parent_path();
    for (const JournalEntry& entry : entries_named(folder, file.lexically_relative(folder))) {
      if (!entry.replaced_input || entry.output.bytes != stamp.bytes) continue;
      // Without a digest, a file of the result's size is taken for it unless it is plainly the original.
      const bool is_original = stamp.matches(entry.input) && !stamp.matches(entry.output);
      const bool is_plain = entry.output == stamp && entry.input != stamp;
      if (is_plain || (entry.digest.empty() ? !is_original : entry.digest == own_digest())) return entry;
    }
  }

  std::unique_lock lock(mutex_);
  const auto near =
      without_digest_.lower_bound({stamp.bytes, stamp.modified - std::min(stamp.modified, stamp.rounding() - 1)});
  if (near != without_digest_.end() && stamp.matches(near->first)) return *near->second;
  if (!by_bytes_and_digest_.contains(stamp.bytes)) return std::nullopt;
  lock.unlock();
  own_digest();
  lock.lock();
  const auto& results = by_bytes_and_digest_.at(stamp.bytes);
  const auto same = results.find(digest);
  if (same == results.end() || is_older(stamp, same->second->output)) return std::nullopt;
  return *same->second;
}

}  // namespace texflow::command
