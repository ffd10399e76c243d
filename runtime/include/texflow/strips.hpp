// Images of any size, a few rows at a time. docs/large-images.md tells which filters can run so.
#pragma once

#include <functional>
#include <texflow/pipeline.hpp>

namespace texflow {

/// An input that need not lie in memory.
struct RowSource {
  Size size;
  /// Fills `rows`, which is packed host memory as wide as the image, from row `top` on. Within a pass, each call goes
  /// on below the last, and leaves out only rows that nothing needs. Each further pass starts again from above.
  std::function<void(int top, const View& rows)> read;
};

/// Takes an output's rows from `top` on, each once and in order. They are packed host memory that lasts for the call.
using RowSink = std::function<void(int top, const View& rows)>;

/// How a pipeline runs in strips.
struct StripOptions {
  /// For the strips, and for the images that a filter needs whole. Default: half of the device's memory.
  std::uint64_t max_memory = 0;
  /// Of a strip of the tallest output. Default: as few as cost no speed.
  int rows = 0;
  /// Values in place of the initial ones.
  std::vector<std::pair<Parameter, std::vector<double>>> parameters{};
};

/// What a run in strips takes. The choices differ between releases.
struct StripReport {
  int passes = 1;            ///< How often the sources are read: once more for each statistic that waits for another.
  int strips = 1;            ///< Of the outputs.
  std::uint64_t memory = 0;  ///< About the most bytes that it holds on the host, and on the device.
  std::string whole_filter;  ///< Of the filters that need their whole image, that with the largest. Empty if none does.
};

/// Gives what `Pipeline::run` would, and returns when the sinks have it all. Reading, filtering and writing overlap:
/// the sources are called in turn on one thread, and the sinks on another, neither of which need be the caller's.
/// What they throw ends the run and comes out here. Before any is called, it throws as `explain_strips` does.
TEXFLOW_API void run_in_strips(const Pipeline& pipeline, const std::vector<RowSource>& sources,
                               const std::vector<RowSink>& sinks, const StripOptions& options = {});

/// Nothing is compiled or run. Throws `out_of_memory`, and names the filter, if one needs more than `max_memory`.
TEXFLOW_API StripReport explain_strips(const Pipeline& pipeline, const std::vector<Size>& input_sizes,
                                       const StripOptions& options = {});

}  // namespace texflow
