// What the copies of a Pipeline share: the graph, and the plans made for it so far.
#pragma once

#include <mutex>

#include "runtime/core/recent.hpp"
#include "runtime/execution/items.hpp"
#include "runtime/kernel/dispatch.hpp"
#include "runtime/planner/forms.hpp"
#include "runtime/planner/plan.hpp"
#include "runtime/planner/reach.hpp"

namespace texflow::execution {

/// A plan whose kernels are ready to launch.
struct LoadedPlan {
  planner::Request request;
  planner::Plan plan;
  std::vector<kernel::LoadedProgram> programs{};
  bool binds_textures = false;
  /// If this plan has cheaper forms of stages: the one with the stages themselves, which needs the most memory.
  std::shared_ptr<const LoadedPlan> general{};

  [[nodiscard]] const LoadedPlan* most_general() const { return general ? general.get() : this; }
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
  [[nodiscard]] const planner::SizeRules& rules() const { return rules_; }
  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const planner::Settings& settings() const { return settings_; }
  [[nodiscard]] const planner::ReachRule& reach() const { return reach_; }
  [[nodiscard]] const planner::Forms& forms() const { return forms_; }
  [[nodiscard]] std::shared_ptr<const planner::Records> records() const;

  /// For one item in host memory, with the parameters' initial values.
  [[nodiscard]] planner::Request host_request(const std::vector<Size>& input_sizes) const;

  /// `parameters` are those of the request's item. Null stands for the initial ones.
  [[nodiscard]] planner::Lowered lower(const planner::Request& request,
                                       const kernel::ParameterValues* parameters = nullptr) const;
  [[nodiscard]] planner::Outline outline(const planner::Request& request,
                                         const kernel::ParameterValues* parameters = nullptr) const;
  [[nodiscard]] planner::Plan plan(const planner::Request& request, const planner::Outline& outline) const;
  std::shared_ptr<const LoadedPlan> load(const planner::Request& request, const kernel::ParameterValues& parameters);

  /// Runs on a runner that no other thread is using, and waits.
  void run(const Items& items);

 private:
  std::shared_ptr<LoadedPlan> build(const planner::Request& request, const kernel::ParameterValues& parameters,
                                    bool may_tune);
  void tune(const planner::Outline& outline);

  std::shared_ptr<const graph::Description> graph_;
  Device device_;
  planner::Settings settings_;
  planner::SizeRules rules_;
  planner::ReachRule reach_;
  planner::Forms forms_;

  std::mutex tuning_;  ///< Taken before `mutex_`.
  mutable std::mutex mutex_;
  std::shared_ptr<const planner::Records> records_;
  Recent<std::shared_ptr<const LoadedPlan>> plans_{64};
  std::vector<std::unique_ptr<RunnerState>> idle_runners_;
};

}  // namespace texflow::execution
