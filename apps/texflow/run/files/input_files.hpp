#pragma once

#include <mutex>
#include <unordered_map>

#include "apps/texflow/run/files/inputs.hpp"

namespace texflow::command {

/// Tells whether a file is one of the inputs, under any name. Any thread may use it.
class InputFiles {
 public:
  /// It looks at them when it is first asked. They must outlive it.
  explicit InputFiles(const Inputs& inputs) : inputs_(inputs) {}

  bool contains(const fs::path& path);

 private:
  const Inputs& inputs_;
  std::once_flag known_;
  std::unordered_multimap<std::uint64_t, const Input*> by_key_;
};

}  // namespace texflow::command
