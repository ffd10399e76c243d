// The public Pipeline and Runner, and the calls that make them.
#include <algorithm>

#include "runtime/core/internals.hpp"
#include "runtime/core/report.hpp"
#include "runtime/execution/runner.hpp"
#include "runtime/planner/lowering.hpp"

namespace texflow {
namespace {

std::vector<Format> formats_of(const graph::Description& graph, const std::vector<int>& vertices) {
  std::vector<Format> formats;
  formats.reserve(vertices.size());
  for (const int vertex : vertices) formats.push_back(graph.vertices[vertex].format);
  return formats;
}

bool any_on_host(const Views& views) {
  return std::ranges::any_of(views.span(), [](const View& view) { return view.memory() == Memory::host; });
}

}  // namespace

Views::Views(std::span<const View> views) {
  if (views.size() > std::size(few_)) {
    many_.assign(views.begin(), views.end());
  } else {
    std::ranges::copy(views, few_);
    few_count_ = views.size();
  }
}

std::span<const View> Views::span() const { return many_.empty() ? std::span(few_, few_count_) : std::span(many_); }

Runner Internals::runner(std::unique_ptr<execution::RunnerState>&& state) { return Runner(std::move(state)); }

Runner::Runner(std::unique_ptr<execution::RunnerState> state) : state_(std::move(state)) {}
Runner::Runner(Runner&&) noexcept = default;
Runner& Runner::operator=(Runner&&) noexcept = default;
Runner::~Runner() = default;

void Runner::set(const Parameter& parameter, double value) { state_->set(parameter, {value}); }
void Runner::set(const Parameter& parameter, const std::vector<double>& values) { state_->set(parameter, values); }

void Runner::run(const Views& inputs, const Views& outputs) {
  enqueue(inputs, outputs);
  if (any_on_host(inputs) || any_on_host(outputs)) wait();
}

void Runner::enqueue(const Views& inputs, const Views& outputs) { state_->enqueue(inputs.span(), outputs.span()); }
void Runner::wait() { state_->wait(); }
const Stream& Runner::stream() const { return state_->stream(); }

const Device& Pipeline::device() const { return state_->device(); }
std::vector<Format> Pipeline::input_formats() const { return formats_of(*state_->graph(), state_->graph()->inputs); }
std::vector<Format> Pipeline::output_formats() const { return formats_of(*state_->graph(), state_->graph()->outputs); }

std::vector<Size> Pipeline::output_sizes(const std::vector<Size>& input_sizes) const {
  const planner::Lowered lowered = planner::lower(*state_->graph(), planner::host_request(input_sizes).inputs,
                                                  Internals::context(device()).abilities(), state_->settings());
  std::vector<Size> sizes;
  sizes.reserve(lowered.outputs.size());
  for (const int output : lowered.outputs) sizes.push_back(lowered.values[output].image.size);
  return sizes;
}

Size Pipeline::output_size(Size input_size) const {
  const std::vector<Size> sizes = output_sizes({input_size});
  require(sizes.size() == 1, "the pipeline has {} outputs; use output_sizes", sizes.size());
  return sizes.front();
}

void Pipeline::run(const Views& inputs, const Views& outputs) const { state_->run(inputs.span(), outputs.span()); }

Runner Pipeline::runner() const { return Internals::runner(std::make_unique<execution::RunnerState>(state_)); }

Runner Pipeline::runner(const Stream& stream) const {
  return Internals::runner(std::make_unique<execution::RunnerState>(state_, stream));
}

PlanReport Pipeline::explain(const std::vector<Size>& input_sizes) const {
  return planner::report(state_->plan(planner::host_request(input_sizes)), Internals::context(device()).abilities());
}

PlanReport Pipeline::explain(const Views& inputs, const Views& outputs) const {
  execution::CheckedViews checked;
  state_->check(inputs.span(), outputs.span(), checked);
  return planner::report(state_->plan(checked.request), Internals::context(device()).abilities());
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
