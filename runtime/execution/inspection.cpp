#include "runtime/execution/inspection.hpp"

#include <algorithm>

#include "runtime/core/internals.hpp"
#include "runtime/execution/runner.hpp"

namespace texflow::execution {
namespace {

void add_variant_names(const planner::Outline& outline, std::vector<std::string>& names) {
  for (const planner::Job& job : outline.jobs) {
    for (const kernel::Candidate& candidate : job.candidates) {
      if (std::ranges::count(names, candidate.variant.name) == 0) names.push_back(candidate.variant.name);
    }
  }
}

}  // namespace

planner::Outline outline_for(const Pipeline& pipeline, const std::vector<Size>& input_sizes) {
  const PipelineState& state = Internals::state(pipeline);
  return state.outline(state.host_request(input_sizes));
}

std::vector<std::string> variant_names(const Pipeline& pipeline, const std::vector<Size>& input_sizes) {
  std::vector<std::string> names;
  add_variant_names(outline_for(pipeline, input_sizes), names);
  return names;
}

std::vector<std::string> variant_names(const Pipeline& pipeline, const Batch& batch) {
  const PipelineState& state = Internals::state(pipeline);
  std::vector<std::string> names;
  each_group(state, Internals::state(batch).items(),
             [&](const Group& group, const kernel::ParameterValues& parameters) {
               add_variant_names(state.outline(group.request, &parameters), names);
             });
  return names;
}

Pipeline with_variant(const Pipeline& pipeline, std::string name) {
  const PipelineState& state = Internals::state(pipeline);
  planner::Settings settings = state.settings();
  settings.variant = std::move(name);
  return Internals::pipeline(std::make_shared<PipelineState>(state.graph(), state.device(), std::move(settings)));
}

std::vector<Pipeline> general_and_fitted(const Pipeline& pipeline) {
  const PipelineState& state = Internals::state(pipeline);
  if (!state.reach().gains_from_sizes() || state.settings().reproducible) return {pipeline};
  std::vector<Pipeline> both;
  planner::Settings settings = state.settings();
  for (const bool fit : {false, true}) {
    settings.fit = fit;
    both.push_back(Internals::pipeline(std::make_shared<PipelineState>(state.graph(), state.device(), settings)));
  }
  return both;
}

Pipeline with_records(const Pipeline& pipeline, planner::Records records) {
  const PipelineState& state = Internals::state(pipeline);
  return Internals::pipeline(std::make_shared<PipelineState>(
      state.graph(), state.device(), state.settings(), std::make_shared<const planner::Records>(std::move(records))));
}

std::vector<Storage> bound_storages(const Runner& runner) { return Internals::state(runner).bound_storages(); }

}  // namespace texflow::execution
