// Takes one pass down its images, strip by strip.
#pragma once

#include <map>
#include <texflow/strips.hpp>

#include "runtime/execution/pipeline.hpp"
#include "runtime/planner/pass.hpp"

namespace texflow::execution {

/// By the vertices of the whole graph.
struct StripInputs {
  std::map<int, const RowSource*> sources;
  std::map<int, View> in_memory;
};

/// `pipeline` is that of the pass's graph, and has a sink for each output. It returns when they have it all.
void run_pass(const planner::Pass& pass, const std::shared_ptr<PipelineState>& pipeline,
              const kernel::ParameterValues& parameters, const StripInputs& inputs, const std::vector<RowSink>& sinks);

}  // namespace texflow::execution
