// A run in strips: its passes in turn, and the images that are kept whole between them.
#pragma once

#include "runtime/execution/pass_runner.hpp"
#include "runtime/planner/passes.hpp"

namespace texflow::execution {

class StripRun {
 public:
  StripRun(PipelineState& pipeline, const std::vector<Size>& input_sizes, const kernel::ParameterValues& parameters,
           const StripOptions& options);

  [[nodiscard]] const StripReport& report() const { return passes_.report; }
  [[nodiscard]] Size size_of(int vertex) const { return sizes_[pipeline_.rules().id_of(vertex)]; }

  void run(StripInputs inputs, const std::vector<RowSink>& sinks);

 private:
  void run_whole(const StripInputs& given, const std::vector<RowSink>& sinks);

  PipelineState& pipeline_;
  const graph::Description& graph_;
  kernel::ParameterValues parameters_;
  std::vector<Size> sizes_;
  planner::Passes passes_;
};

/// Copies the rows to their place in a host view.
RowSink sink_into(const View& whole);

}  // namespace texflow::execution
