// Cuts a run into passes over strips of rows. Each pass has a graph of its own, which is planned like any other.
#pragma once

#include <texflow/strips.hpp>

#include "runtime/planner/pass.hpp"
#include "runtime/planner/sizes.hpp"

namespace texflow::planner {

/// The last pass gives the graph's outputs. Those before it give what is kept whole in between: statistics, and the
/// inputs and results of stages that have no footprint.
struct Passes {
  std::vector<Pass> all;
  StripReport report;
};

struct PassRequest {
  const graph::Description& graph;
  const SizeRules& rules;
  std::vector<Size> sizes;  ///< By the ids of `rules`.
  kernel::Conditions conditions;
  const backend::Abilities& device;
  std::uint64_t max_memory;
  int rows;  ///< As in `StripOptions`.
};

/// No passes if the images are so small that one strip holds them. Throws if they need more than `max_memory`.
Passes make_passes(const PassRequest& request);

}  // namespace texflow::planner
