#include "runtime/execution/inspection.hpp"

#include <algorithm>

#include "runtime/core/internals.hpp"
#include "runtime/execution/runner.hpp"

namespace texflow::execution {

std::vector<std::string> variant_names(const Pipeline& pipeline, const std::vector<Size>& input_sizes) {
  std::vector<std::string> names;
  for (const planner::Job& job : Internals::state(pipeline).outline(planner::host_request(input_sizes)).jobs) {
    for (const kernel::Candidate& candidate : job.candidates) {
      if (std::count(names.begin(), names.end(), candidate.variant.name) == 0) names.push_back(candidate.variant.name);
    }
  }
  return names;
}

Pipeline with_variant(const Pipeline& pipeline, std::string name) {
  const PipelineState& state = Internals::state(pipeline);
  planner::Settings settings = state.settings();
  settings.variant = std::move(name);
  return Internals::pipeline(std::make_shared<PipelineState>(state.graph(), state.device(), std::move(settings)));
}

Pipeline with_records(const Pipeline& pipeline, planner::Records records) {
  const PipelineState& state = Internals::state(pipeline);
  return Internals::pipeline(std::make_shared<PipelineState>(
      state.graph(), state.device(), state.settings(), std::make_shared<const planner::Records>(std::move(records))));
}

std::vector<Storage> bound_storages(const Runner& runner) { return Internals::state(runner).bound_storages(); }

}  // namespace texflow::execution
