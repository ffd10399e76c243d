// What the copies of a Pipeline share: the graph, and the plans made for it so far.
#pragma once

#include <list>
#include <mutex>

#include "runtime/planner/plan.hpp"

namespace texflow::execution {

/// A plan whose kernels are ready to launch.
struct LoadedPlan {
  planner::Request request;
  planner::Plan plan;
  std::vector<const backend::Kernel*> kernels;
};

/// A run's views, checked, and what a plan must know of them.
struct CheckedViews {
  planner::Request request;
  std::vector<backend::Inspection> inspections;  ///< Inputs, then outputs.
};

class PipelineState {
 public:
  /// Null `records` leaves them to the settings.
  PipelineState(std::shared_ptr<const graph::Description> graph, Device device, planner::Settings settings,
                std::shared_ptr<const planner::Records> records = nullptr);
  PipelineState(const PipelineState&) = delete;
  PipelineState& operator=(const PipelineState&) = delete;
  ~PipelineState();

  [[nodiscard]] const std::shared_ptr<const graph::Description>& graph() const { return graph_; }
  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const planner::Settings& settings() const { return settings_; }

  /// Throws unless the views suit the graph and the device. It fills `checked`, to reuse its memory.
  void check(std::span<const View> inputs, std::span<const View> outputs, CheckedViews& checked) const;

  [[nodiscard]] planner::Outline outline(const planner::Request& request) const;
  planner::Plan plan(const planner::Request& request);
  std::shared_ptr<const LoadedPlan> load(const planner::Request& request);

  /// Runs on a runner that no other thread is using, and waits.
  void run(std::span<const View> inputs, std::span<const View> outputs);

 private:
  std::shared_ptr<const planner::Records> records();
  void tune(const planner::Request& request);

  std::shared_ptr<const graph::Description> graph_;
  Device device_;
  planner::Settings settings_;

  std::mutex tuning_;  ///< Taken before `mutex_`.
  std::mutex mutex_;
  std::shared_ptr<const planner::Records> records_;
  std::list<std::shared_ptr<const LoadedPlan>> plans_;  ///< The last used first.
  std::vector<std::unique_ptr<RunnerState>> idle_runners_;
};

}  // namespace texflow::execution
