// The planner's second step: which values are stored. Every other one is fused into the kernels that use it.
#pragma once

#include "runtime/planner/lowering.hpp"

namespace texflow::planner {

struct Grouping {
  std::vector<bool> stored;
  /// For a stored stage: the values that `kernel::Fusion::spine` will hold.
  std::vector<std::vector<int>> spines;
};

Grouping group(const Lowered& lowered, const backend::Abilities& device, const Settings& settings);

}  // namespace texflow::planner
