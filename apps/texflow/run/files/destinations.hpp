// Whether each output may be written, and writing it: the rules by which no file is replaced that should not be.
#pragma once

#include "apps/texflow/run/files/history.hpp"
#include "apps/texflow/run/files/input_files.hpp"
#include "apps/texflow/run/files/naming.hpp"

namespace texflow::command {

/// One file to be written for one input.
struct Target {
  std::size_t pair = 0;  ///< Among `RunOptions::outputs`.
  fs::path path;
  io::FileFormat format = io::FileFormat::png;
  std::optional<JournalEntry> entry;  ///< With `--resume`, for the file that is there.
  bool up_to_date = false;
  bool replaces = false;        ///< A file that is there.
  bool replaces_input = false;  ///< Which is its own input.

  struct Strips {
    std::uint64_t limit = 0;   ///< For the stages.
    std::uint64_t memory = 0;  ///< About what it takes in all.
  };
  std::optional<Strips> strips{};  ///< If it is made in strips.
};

/// With outputs beside their inputs, a second run would otherwise filter the first one's results. This moves the inputs
/// that stay, so nothing may point to them yet.
void drop_earlier_outputs(const RunOptions& options, Inputs& inputs);

/// Any thread may use it, once it is made.
class Destinations {
 public:
  /// Locks the journals, except in a dry run. Then it gives a `problem` to inputs that would share an output.
  /// `inputs` must outlive it.
  Destinations(const RunOptions& options, Inputs& inputs);

  /// `recipe` is the fingerprint of how it would be made. The source must be loaded if it `needs_header`.
  [[nodiscard]] Target locate(std::size_t pair, const Input& input, const SourceFile& source, std::uint64_t recipe);
  /// Throws, with the reason, if the target may not be written.
  void authorise(Target& target, const Input& input, const SourceFile& source);
  void write(const Target& target, const Input& input, const SourceFile& source, std::uint64_t recipe,
             const std::function<void(const ByteSink&)>& content);

 private:
  [[nodiscard]] fs::path journal_name(const Target& target) const;

  void open_journals();

  const RunOptions& options_;
  Inputs& inputs_;
  // For each pair.
  std::vector<fs::path> folders_;  // Resolved.
  std::vector<std::shared_ptr<Journal>> journals_;
  History history_;
  Namesakes namesakes_;
  InputFiles input_files_;
};

}  // namespace texflow::command
