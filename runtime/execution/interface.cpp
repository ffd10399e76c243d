// The public Pipeline and Runner, and the calls that make them.
#include "runtime/core/internals.hpp"
#include "runtime/execution/runner.hpp"
#include "runtime/system/parallel.hpp"

namespace texflow {
namespace {

std::vector<Format> formats_of(const graph::Description& graph, const std::vector<int>& vertices) {
  std::vector<Format> formats;
  formats.reserve(vertices.size());
  for (const int vertex : vertices) formats.push_back(graph.vertices[vertex].format);
  return formats;
}

void add_plan(const execution::PipelineState& pipeline, const planner::Request& request, int items,
              const kernel::ParameterValues* parameters, PlanReport& report) {
  if (report.kernels.empty()) {
    for (const planner::Placement& output : request.outputs) report.output_sizes.push_back(output.size);
  }
  planner::report(pipeline.plan(request, pipeline.outline(request, parameters)), items, report);
}

PlanReport explain_items(const execution::PipelineState& pipeline, const execution::Items& items) {
  PlanReport report{.device = pipeline.device().info().id};
  each_group(pipeline, items, [&](const execution::Group& group, const kernel::ParameterValues& parameters) {
    add_plan(pipeline, group.request, static_cast<int>(group.items.size()), &parameters, report);
  });
  return report;
}

Pipeline prepare_for(const execution::PipelineState& pipeline, const execution::Items& items) {
  require(items.count > 0, "prepared: the example needs at least one item");
  planner::Settings settings = pipeline.settings();
  std::vector<kernel::ParameterValues> values(settings.prepared.size(), kernel::ParameterValues());
  const std::size_t first = values.size();
  each_group(pipeline, items, [&](const execution::Group& group, const kernel::ParameterValues& parameters) {
    planner::Request request = group.request;
    request.reach = planner::Reach::any;
    request.fitted = false;
    request.forgo_textures();
    for (int turn = 0; turn < 4; ++turn) {
      request.batched = turn % 2 == 1;
      if (turn == 2) request.forgo_alignment();
      settings.prepared.push_back(request);
      values.push_back(parameters);
    }
  });
  auto state =
      std::make_shared<execution::PipelineState>(pipeline.graph(), pipeline.device(), settings, pipeline.records());
  parallel_for(values.size() - first,
               [&](std::size_t index) { state->load(settings.prepared[first + index], values[first + index]); });
  return Internals::pipeline(std::move(state));
}

}  // namespace

Runner Internals::runner(std::unique_ptr<execution::RunnerState>&& state) { return Runner(std::move(state)); }

Runner::Runner(std::unique_ptr<execution::RunnerState> state) : state_(std::move(state)) {}
Runner::Runner(Runner&&) noexcept = default;
Runner& Runner::operator=(Runner&&) noexcept = default;
Runner::~Runner() = default;

void Runner::set(const Parameter& parameter, double value) { state_->set(parameter, {&value, 1}); }
void Runner::set(const Parameter& parameter, const std::vector<double>& values) { state_->set(parameter, values); }

void Runner::run(const Views& inputs, const Views& outputs) { state_->run({inputs.span(), outputs.span()}); }
void Runner::run(const Batch& batch) { state_->run(Internals::state(batch).items()); }
void Runner::enqueue(const Views& inputs, const Views& outputs) { state_->enqueue({inputs.span(), outputs.span()}); }
void Runner::enqueue(const Batch& batch) { state_->enqueue(Internals::state(batch).items()); }
void Runner::wait() { state_->wait(); }
const Stream& Runner::stream() const { return state_->stream(); }

const Device& Pipeline::device() const { return state_->device(); }
std::vector<Format> Pipeline::input_formats() const { return formats_of(*state_->graph(), state_->graph()->inputs); }
std::vector<Format> Pipeline::output_formats() const { return formats_of(*state_->graph(), state_->graph()->outputs); }

std::vector<Size> Pipeline::output_sizes(const std::vector<Size>& input_sizes) const {
  std::vector<Size> sizes;
  for (const planner::Placement& output : state_->host_request(input_sizes).outputs) sizes.push_back(output.size);
  return sizes;
}

Size Pipeline::output_size(Size input_size) const {
  const std::vector<Size> sizes = output_sizes({input_size});
  require(sizes.size() == 1, "the pipeline has {} outputs; use output_sizes", sizes.size());
  return sizes.front();
}

void Pipeline::run(const Views& inputs, const Views& outputs) const { state_->run({inputs.span(), outputs.span()}); }
void Pipeline::run(const Batch& batch) const { state_->run(Internals::state(batch).items()); }

Pipeline Pipeline::prepared(const Batch& example) const {
  return prepare_for(*state_, Internals::state(example).items());
}
Pipeline Pipeline::prepared(const Views& inputs, const Views& outputs) const {
  return prepare_for(*state_, {inputs.span(), outputs.span()});
}

Runner Pipeline::runner() const { return Internals::runner(std::make_unique<execution::RunnerState>(state_)); }

Runner Pipeline::runner(const Stream& stream) const {
  return Internals::runner(std::make_unique<execution::RunnerState>(state_, stream));
}

PlanReport Pipeline::explain(const std::vector<Size>& input_sizes) const {
  PlanReport report{.device = device().info().id};
  add_plan(*state_, state_->host_request(input_sizes), 1, nullptr, report);
  return report;
}

PlanReport Pipeline::explain(const Views& inputs, const Views& outputs) const {
  return explain_items(*state_, {inputs.span(), outputs.span()});
}

PlanReport Pipeline::explain(const Batch& batch) const {
  return explain_items(*state_, Internals::state(batch).items());
}

Pipeline Graph::compile(const Device& device, const CompileOptions& options) const {
  return Internals::pipeline(std::make_shared<execution::PipelineState>(
      std::make_shared<const graph::Description>(*description_), device, planner::Settings{options}));
}

Pipeline compile(const Filter& filter, Format input, const Device& device, const CompileOptions& options) {
  Graph graph;
  graph.output(graph.input(input) | filter);
  return graph.compile(device, options);
}

Image apply(const View& source, const Filter& filter, const Device& device) {
  const Pipeline pipeline = compile(filter, source.format(), device);
  Image result(pipeline.output_size(source.size()), pipeline.output_formats().front());
  pipeline.run(source, result);
  return result;
}

}  // namespace texflow
