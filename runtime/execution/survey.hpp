// Checks a run's items before anything is queued, and sorts them into groups that one plan each can serve.
#pragma once

#include "runtime/execution/items.hpp"
#include "runtime/execution/pipeline.hpp"

namespace texflow::execution {

struct Group {
  planner::Request request;
  std::vector<int> items;  ///< In order. The request is for the first.
  planner::Likeness likeness;
};

/// It keeps its memory, so that a warm run allocates none.
class Survey {
 public:
  explicit Survey(const PipelineState& pipeline);

  /// Throws unless every item suits the graph and the device. `parameters` must have been started.
  void take(const Items& items, ItemParameters& parameters);
  /// Moves the items that a group's plan cannot serve into groups of their own, at the end.
  void set_apart(std::size_t group, const LoadedPlan& plan, const Items& items, ItemParameters& parameters);

  [[nodiscard]] std::span<const Group> groups() const { return std::span(groups_).first(group_count_); }
  /// By the ids of the graph's rules.
  [[nodiscard]] std::span<const Size> sizes(int item) const {
    return std::span(sizes_).subspan(item * size_count_, size_count_);
  }
  /// For each item: its inputs', then its outputs'.
  [[nodiscard]] std::span<const backend::Inspection> inspections() const { return inspections_; }

 private:
  void inspect(const Items& items, int item, bool written);
  void find_sizes(const Items& items, int item, ItemParameters& parameters);
  void join_group(int item);
  void start_group(int item);

  const PipelineState& pipeline_;
  backend::Context& context_;
  std::size_t size_count_;
  std::vector<Size> sizes_;
  std::vector<backend::Inspection> inspections_;
  std::vector<Group> groups_;
  std::size_t group_count_ = 0;
  std::size_t latest_group_ = 0;

  planner::Request current_;  ///< The item in hand.
  planner::Likeness current_likeness_;
  bool follows_parameters_ = false;  ///< Whether the graph's sizes do.
  std::vector<planner::Slot> needs_;
};

/// For looking at a run without making it: visits each group, with its first item's parameters.
void each_group(const PipelineState& pipeline, const Items& items,
                const std::function<void(const Group&, const kernel::ParameterValues&)>& visit);

}  // namespace texflow::execution
