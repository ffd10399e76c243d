#include "runtime/execution/pipeline.hpp"

#include <algorithm>

#include "runtime/core/internals.hpp"
#include "runtime/core/parallel.hpp"
#include "runtime/core/report.hpp"
#include "runtime/execution/runner.hpp"

namespace texflow::execution {

PipelineState::PipelineState(std::shared_ptr<const graph::Description> graph, Device device, planner::Settings settings)
    : graph_(std::move(graph)), device_(std::move(device)), settings_(std::move(settings)) {
  require(!graph_->outputs.empty(), "the graph has no output; call Graph::output");
}

PipelineState::~PipelineState() = default;

void PipelineState::check(std::span<const View> inputs, std::span<const View> outputs, CheckedViews& checked) const {
  backend::Context& context = Internals::context(device_);
  const auto check_side = [&](std::span<const View> views, const std::vector<int>& vertices, bool written,
                              std::vector<planner::Placement>& placements) {
    const std::string_view side = written ? "output" : "input";
    require(views.size() == vertices.size(), "the pipeline has {} {}s, but was given {}", vertices.size(), side,
            views.size());
    placements.clear();
    for (std::size_t index = 0; index < views.size(); ++index) {
      const View view = written ? Internals::without_margin(views[index]) : views[index];
      const std::string name = std::string(side) + ' ' + std::to_string(index);
      const Format format = graph_->vertices[vertices[index]].format;
      require(view.format() == format, "{}: the view is {}, but the pipeline {} {}", name, to_string(view.format()),
              written ? "gives" : "takes", to_string(format));
      require(!written || view.writable(), "{}: the view is read-only", name);
      checked.inspections.push_back(backend::inspect(context, view, written, name));
      placements.push_back(planner::placement_of(view, checked.inspections.back(), context.abilities()));
    }
  };
  checked.inspections.clear();
  check_side(inputs, graph_->inputs, false, checked.request.inputs);
  check_side(outputs, graph_->outputs, true, checked.request.outputs);
}

planner::Outline PipelineState::outline(const planner::Request& request) const {
  return planner::make_outline(*graph_, request, Internals::context(device_).abilities(), settings_);
}

planner::Plan PipelineState::plan(const planner::Request& request) {
  const backend::Abilities& device = Internals::context(device_).abilities();
  const planner::Outline jobs = outline(request);
  return planner::make_plan(
      jobs, planner::choose(jobs, planner::Rules::for_device(device), records_, settings_.variant), device);
}

std::shared_ptr<const LoadedPlan> PipelineState::load(const planner::Request& request) {
  constexpr std::size_t max_plans = 64;
  std::unique_lock lock(mutex_);
  const auto found = std::find_if(plans_.begin(), plans_.end(), [&](const auto& at) { return at->request == request; });
  if (found != plans_.end()) {
    plans_.splice(plans_.begin(), plans_, found);
    return plans_.front();
  }
  lock.unlock();

  auto loaded = std::make_shared<LoadedPlan>(LoadedPlan{request, plan(request)});
  backend::KernelCache& cache = Internals::context(device_).kernels();
  const auto& kernels = loaded->plan.kernels;
  std::vector<const kernel::Program*> missing;
  for (const auto& kernel : kernels) {
    if (!cache.is_loaded(kernel.program.source)) missing.push_back(&kernel.program);
  }
  parallel_for(missing.size(), [&](std::size_t index) { cache.get(missing[index]->name, missing[index]->source); });
  for (const auto& kernel : kernels) loaded->kernels.push_back(&cache.get(kernel.program.name, kernel.program.source));

  lock.lock();
  plans_.push_front(loaded);
  if (plans_.size() > max_plans) plans_.pop_back();
  return loaded;
}

void PipelineState::run(std::span<const View> inputs, std::span<const View> outputs) {
  std::unique_ptr<RunnerState> runner;
  if (const std::lock_guard lock(mutex_); !idle_runners_.empty()) {
    runner = std::move(idle_runners_.back());
    idle_runners_.pop_back();
  }
  // The pointer owns nothing, or the pipeline and its idle runners would keep each other alive.
  if (!runner) runner = std::make_unique<RunnerState>(std::shared_ptr<PipelineState>(std::shared_ptr<void>(), this));
  runner->enqueue(inputs, outputs);
  runner->wait();
  const std::lock_guard lock(mutex_);
  idle_runners_.push_back(std::move(runner));
}

}  // namespace texflow::execution
