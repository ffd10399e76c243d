// Finding the inputs: arguments, lists and folders.
#pragma once

#include "apps/texflow/run/options.hpp"

namespace texflow::command {

/// Strings, since a million `fs::path`s take several times the memory.
struct Input {
  std::string path;     ///< As the user would write it.
  std::string name;     ///< The relative path that is mirrored and hashed.
  std::string problem;  ///< If set, why it fails before any work.

  [[nodiscard]] bool belongs_to(Shard shard) const;
};

struct Inputs {
  std::vector<Input> all;  ///< Of every shard, in a fixed order, each once.
  /// With `--in-place`, the folder that holds them all.
  fs::path common_folder;
  std::vector<fs::path> folders_with_journals;  ///< Among those that were walked. Resolved.
};

Inputs find_inputs(const RunOptions& options);

/// Absolute, without links in the part that exists, and without a final slash.
fs::path resolved(const fs::path& path);

}  // namespace texflow::command
