#include "runtime/execution/strips.hpp"

#include "runtime/core/errors.hpp"
#include "runtime/core/host_rows.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/execution/runner.hpp"

namespace texflow::execution {
namespace {

StripRun plan_strips(const Pipeline& pipeline, const std::vector<Size>& input_sizes, const StripOptions& options) {
  PipelineState& state = Internals::state(pipeline);
  ItemParameters parameters(*state.graph());
  for (const auto& [parameter, values] : options.parameters) parameters.set(parameter, values);
  parameters.start({{}, {}}, Internals::context(state.device()));
  return {state, input_sizes, parameters.of(0), options};
}

}  // namespace

StripRun::StripRun(PipelineState& pipeline, const std::vector<Size>& input_sizes,
                   const kernel::ParameterValues& parameters, const StripOptions& options)
    : pipeline_(pipeline), graph_(*pipeline.graph()), parameters_(parameters), sizes_(input_sizes) {
  require(input_sizes.size() == graph_.inputs.size(), "the pipeline has {} inputs, but was given {}",
          graph_.inputs.size(), input_sizes.size());
  require(options.rows >= 0, "strips: rows must not be negative, but is {}", options.rows);
  pipeline.rules().complete(sizes_, kernel::OptionReader(parameters));
  const backend::Abilities& device = Internals::context(pipeline.device()).abilities();
  const kernel::Conditions conditions{.reproducible = pipeline.settings().reproducible,
                                      .fitted = true,
                                      .parameters = std::make_shared<const kernel::ParameterValues>(parameters)};
  const std::uint64_t memory = options.max_memory > 0 ? options.max_memory : device.info.memory_bytes / 2;
  passes_ = planner::make_passes({graph_, pipeline.rules(), sizes_, conditions, device, memory, options.rows});
}

void StripRun::run(StripInputs inputs, const std::vector<RowSink>& sinks) {
  require(sinks.size() == graph_.outputs.size(), "the pipeline has {} outputs, but was given {}", graph_.outputs.size(),
          sinks.size());
  if (passes_.all.empty()) return run_whole(inputs, sinks);
  planner::Settings settings = pipeline_.settings();
  settings.tune.reset();
  settings.prepared.clear();
  std::map<int, Image> kept;
  for (const planner::Pass& pass : passes_.all) {
    const bool is_last = &pass == &passes_.all.back();
    std::vector<RowSink> keepers;
    for (const int output : is_last ? std::vector<int>() : pass.graph.outputs) {
      const int vertex = pass.images[output].vertex;
      keepers.push_back(sink_into(kept[vertex] = Image(size_of(vertex), graph_.vertices[vertex].format)));
    }
    auto pipeline = std::make_shared<PipelineState>(std::make_shared<const graph::Description>(pass.graph),
                                                    pipeline_.device(), settings, pipeline_.records());
    run_pass(pass, pipeline, parameters_, inputs, is_last ? sinks : keepers);
    for (const auto& [vertex, image] : kept) inputs.in_memory.emplace(vertex, image);
  }
}

void StripRun::run_whole(const StripInputs& given, const std::vector<RowSink>& sinks) {
  std::vector<Image> images;
  const auto allocate = [&](int vertex) {
    return images.emplace_back(size_of(vertex), graph_.vertices[vertex].format).view();
  };
  std::vector<View> inputs;
  std::vector<View> outputs;
  for (const int input : graph_.inputs) {
    inputs.push_back(given.in_memory.contains(input) ? given.in_memory.at(input) : allocate(input));
    if (given.sources.contains(input)) given.sources.at(input)->read(0, inputs.back());
  }
  std::ranges::transform(graph_.outputs, std::back_inserter(outputs), allocate);
  RunnerState runner(std::shared_ptr<PipelineState>(std::shared_ptr<void>(), &pipeline_));
  runner.set_all(parameters_);
  runner.enqueue({inputs, outputs});
  runner.wait();
  for (std::size_t output = 0; output < sinks.size(); ++output) sinks[output](0, outputs[output]);
}

RowSink sink_into(const View& whole) {
  return [whole](int top, const View& rows) { copy_host_pixels(rows, rows_of(whole, top, rows.size().height)); };
}

}  // namespace texflow::execution

namespace texflow {

void run_in_strips(const Pipeline& pipeline, const std::vector<RowSource>& sources, const std::vector<RowSink>& sinks,
                   const StripOptions& options) {
  std::vector<Size> sizes;
  for (const RowSource& source : sources) {
    require(source.read != nullptr, "source {}: it has no function that reads", sizes.size());
    sizes.push_back(source.size);
  }
  require(std::ranges::all_of(sinks, [](const RowSink& sink) { return sink != nullptr; }), "a sink has no function");
  execution::StripRun run = execution::plan_strips(pipeline, sizes, options);
  execution::StripInputs inputs;
  for (std::size_t i = 0; i < sources.size(); ++i)
    inputs.sources[Internals::state(pipeline).graph()->inputs[i]] = &sources[i];
  run.run(std::move(inputs), sinks);
}

StripReport explain_strips(const Pipeline& pipeline, const std::vector<Size>& input_sizes,
                           const StripOptions& options) {
  return execution::plan_strips(pipeline, input_sizes, options).report();
}

}  // namespace texflow
