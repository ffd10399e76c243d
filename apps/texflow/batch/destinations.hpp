// Where each output goes, and whether it may be written: the rules by which nothing is lost.
#pragma once

#include <map>
#include <unordered_set>

#include "apps/texflow/batch/inputs.hpp"
#include "apps/texflow/batch/source.hpp"

namespace texflow::command {

/// One file to be written for one input.
struct Target {
  std::size_t pair = 0;  ///< Among `BatchOptions::outputs`.
  fs::path path;
  io::FileFormat format = io::FileFormat::png;
  bool up_to_date = false;
  bool replaces = false;        ///< A file that is there.
  bool replaces_input = false;  ///< Which is its own input.
};

/// Any thread may use it, once it is made.
class Destinations {
 public:
  /// Locks the journals, except in a dry run. Then it gives a `problem` to inputs that would share an output, and
  /// removes those that an earlier run made from the others. `inputs` must outlive it.
  Destinations(const BatchOptions& options, Inputs& inputs);

  /// Whether `locate` needs the source to be loaded.
  [[nodiscard]] bool needs_header(const SourceFile& source) const;
  /// `recipe` is the fingerprint of how it would be made.
  [[nodiscard]] Target locate(std::size_t pair, const Input& input, const SourceFile& source, std::uint64_t recipe);
  /// Throws, with the reason, if the target may not be written with pixels of this format.
  void authorise(Target& target, const Input& input, const SourceFile& source, Format result);
  void write(const Target& target, const Input& input, const SourceFile& source, std::uint64_t recipe,
             io::ByteSpan content);

 private:
  struct Place {
    fs::path folder;  // Resolved.
    std::shared_ptr<Journal> journal;
  };

  [[nodiscard]] io::FileFormat format_for(const OutputOptions& output, const SourceFile& source) const;
  [[nodiscard]] fs::path stem_for(const OutputOptions& output, const Input& input) const;
  [[nodiscard]] fs::path path_for(const OutputOptions& output, const Input& input, io::FileFormat format) const;
  [[nodiscard]] fs::path journal_name(const Target& target) const;
  const JournalEntries& entries_in(const fs::path& folder);
  std::optional<JournalEntry> entry_for(const Target& target);
  bool is_an_input(const fs::path& path);

  void open_places();
  void drop_earlier_outputs();
  void mark_shared_outputs();
  void mark_shared_outputs_among(const std::vector<std::pair<Input*, std::size_t>>& candidates) const;

  const BatchOptions& options_;
  Inputs& inputs_;
  std::vector<Place> places_;  // For each pair.
  std::mutex entries_mutex_;
  std::map<fs::path, JournalEntries> entries_;
  std::once_flag input_files_known_;
  std::unordered_set<std::uint64_t> input_files_;
};

}  // namespace texflow::command
