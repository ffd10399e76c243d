#include "runtime/execution/pipeline.hpp"

#include <algorithm>

#include "runtime/core/internals.hpp"
#include "runtime/core/parallel.hpp"
#include "runtime/core/report.hpp"
#include "runtime/execution/runner.hpp"
#include "runtime/tuning/records.hpp"
#include "runtime/tuning/tuner.hpp"

namespace texflow::execution {

PipelineState::PipelineState(std::shared_ptr<const graph::Description> graph, Device device, planner::Settings settings,
                             std::shared_ptr<const planner::Records> records)
    : graph_(std::move(graph)),
      device_(std::move(device)),
      settings_(std::move(settings)),
      records_(std::move(records)) {
  require(!graph_->outputs.empty(), "the graph has no output; call Graph::output");
  require(!settings_.tune || settings_.tune->budget.count() >= 0, "tune: the budget must not be negative");
  if (!records_ && settings_.use_records) records_ = tuning::load_records(Internals::context(device_).abilities());
  if (!records_) records_ = std::make_shared<const planner::Records>();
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
      const Format format = graph_->vertices[vertices[index]].format;
      require(view.format() == format, "{} {}: the view is {}, but the pipeline {} {}", side, index,
              to_string(view.format()), written ? "gives" : "takes", to_string(format));
      require(!written || view.writable(), "{} {}: the view is read-only, as that of a const Image or pointer is", side,
              index);
      try {
        checked.inspections.push_back(backend::inspect(context, view, written));
      } catch (const Error& error) {
        fail(error.kind(), "{} {}: {}", side, index, error.what());
      }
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

std::shared_ptr<const planner::Records> PipelineState::records() {
  const std::lock_guard lock(mutex_);
  return records_;
}

void PipelineState::tune(const planner::Request& request) {
  const std::lock_guard alone(tuning_);
  const planner::Records found =
      tuning::tune(Internals::context(device_), outline(request), *records(), *settings_.tune);
  if (found.empty()) return;
  auto merged = std::make_shared<planner::Records>(*records());
  tuning::merge(found, *merged);
  const std::lock_guard lock(mutex_);
  records_ = std::move(merged);
}

planner::Plan PipelineState::plan(const planner::Request& request) {
  const backend::Abilities& device = Internals::context(device_).abilities();
  try {
    const planner::Outline jobs = outline(request);
    return planner::make_plan(
        jobs, planner::choose(jobs, planner::Rules::for_device(device), *records(), settings_.variant), device);
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "there is no host memory for the plan and its tables");
  }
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

  if (settings_.tune) tune(request);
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
