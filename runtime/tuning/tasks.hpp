// What there is to measure for a plan.
#pragma once

#include "runtime/planner/costs.hpp"
#include "runtime/planner/outline.hpp"

namespace texflow::tuning {

/// One trial, as a kernel.
struct Attempt {
  planner::Trial trial;
  int candidate = 0;
  std::vector<Storage> storages;  ///< For each read, then for the write.
  double rank = 0;                ///< Lower is likelier to win.
};

struct Task {
  planner::Job job;
  std::vector<Attempt> attempts;  ///< The likeliest first.
};

/// Every variant with every pair of storages that the outline allows, except what `known` has. Jobs of one signature
/// make one task, and a job that can run in only one way makes none.
std::vector<Task> list_tasks(const planner::Outline& outline, const planner::Records& known,
                             const backend::Abilities& device);

}  // namespace texflow::tuning
