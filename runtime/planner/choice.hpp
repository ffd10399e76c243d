// The planner's fourth step: a storage for each image and a variant for each launch.
#pragma once

#include "runtime/planner/costs.hpp"
#include "runtime/planner/outline.hpp"

namespace texflow::planner {

struct Choices {
  std::vector<Storage> storages;  ///< For each image.
  std::vector<int> candidates;    ///< For each launch.
  std::vector<double> measured;   ///< For each launch: its time in the records, or 0 where the rules chose.
};

Choices choose(const Outline& outline, const Rules& rules, const Records& records, const std::string& forced_variant);

}  // namespace texflow::planner
