#include "runtime/execution/pipeline.hpp"

#include <algorithm>

#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/execution/runner.hpp"
#include "runtime/system/forks.hpp"
#include "runtime/system/parallel.hpp"
#include "runtime/tuning/records.hpp"
#include "runtime/tuning/tuner.hpp"

namespace texflow::execution {
namespace {

template <class Work>
auto within_host_memory(const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "there is no host memory for the plan and its tables");
  }
}

}  // namespace

PipelineState::PipelineState(std::shared_ptr<const graph::Description> graph, Device device, planner::Settings settings,
                             std::shared_ptr<const planner::Records> records)
    : graph_(std::move(graph)),
      device_(std::move(device)),
      settings_(std::move(settings)),
      rules_(*graph_, settings_.max_pixels),
      reach_(*graph_, settings_),
      forms_(*graph_, settings_.reproducible),
      records_(std::move(records)) {
  refuse_if_forked();
  require(!graph_->outputs.empty(), "the graph has no output; call Graph::output");
  require(!settings_.tune || settings_.tune->budget.count() >= 0, "tune: the budget must not be negative");
  if (!records_ && settings_.use_records) records_ = tuning::load_records(Internals::context(device_).abilities());
  if (!records_) records_ = std::make_shared<const planner::Records>();
}

PipelineState::~PipelineState() = default;

planner::Request PipelineState::host_request(const std::vector<Size>& input_sizes) const {
  require(input_sizes.size() == graph_->inputs.size(), "the pipeline has {} inputs, but was given {}",
          graph_->inputs.size(), input_sizes.size());
  planner::Request request{.sizes = input_sizes};
  const kernel::OptionReader initial;
  rules_.complete(request.sizes, initial);
  for (const Size size : input_sizes) request.inputs.push_back({.size = size});
  for (const int output : graph_->outputs) request.outputs.push_back({.size = request.sizes[rules_.id_of(output)]});
  forms_.choose(*kernel::ParameterValues::none(), request);
  reach_.settle(request, planner::Likeness::of_one(request.sizes, initial.asked() != 0));
  return request;
}

planner::Lowered PipelineState::lower(const planner::Request& request,
                                      const kernel::ParameterValues* parameters) const {
  const kernel::Conditions conditions{.reproducible = settings_.reproducible,
                                      .fitted = request.fitted,
                                      .batched = request.batched,
                                      .parameters = parameters == nullptr
                                                        ? kernel::ParameterValues::none()
                                                        : std::make_shared<const kernel::ParameterValues>(*parameters)};
  return planner::lower(*graph_, rules_, request, conditions, Internals::context(device_).abilities());
}

planner::Outline PipelineState::outline(const planner::Request& request,
                                        const kernel::ParameterValues* parameters) const {
  return within_host_memory([&] {
    return planner::make_outline(lower(request, parameters), request, Internals::context(device_).abilities(),
                                 settings_);
  });
}

std::shared_ptr<const planner::Records> PipelineState::records() const {
  refuse_if_forked();
  const std::lock_guard lock(mutex_);
  return records_;
}

void PipelineState::tune(const planner::Outline& outline) {
  const std::lock_guard alone(tuning_);
  const planner::Records found = tuning::tune(Internals::context(device_), outline, *records(), settings_.tune.value());
  if (found.empty()) return;
  auto merged = std::make_shared<planner::Records>(*records());
  tuning::merge(found, *merged);
  const std::lock_guard lock(mutex_);
  records_ = std::move(merged);
}

planner::Plan PipelineState::plan(const planner::Request& request, const planner::Outline& outline) const {
  const backend::Abilities& device = Internals::context(device_).abilities();
  // A record speaks of one size class.
  const auto known =
      request.reach <= planner::Reach::size_class ? records() : std::make_shared<const planner::Records>();
  return within_host_memory([&] {
    return planner::make_plan(
        outline, planner::choose(outline, planner::Rules::for_device(device), *known, settings_.variant), device);
  });
}

std::shared_ptr<const LoadedPlan> PipelineState::load(const planner::Request& request,
                                                      const kernel::ParameterValues& parameters) {
  std::unique_lock lock(mutex_);
  const auto kept_for = [this](const planner::Request& wanted) {
    const auto* found = plans_.find([&](const auto& kept) { return kept->request.serves(wanted); });
    return found == nullptr ? nullptr : *found;
  };
  if (auto kept = kept_for(request)) return kept;
  // All at once, so that no later value of a parameter waits for a compiler.
  std::vector<planner::Request> requests = forms_.all_of(request);
  std::shared_ptr<const LoadedPlan> general = kept_for(requests.back());
  if (general) requests = {request};
  lock.unlock();
  const auto asked =
      static_cast<std::size_t>(std::ranges::find(requests, request.forms, &planner::Request::forms) - requests.begin());
  std::vector<std::shared_ptr<LoadedPlan>> built(requests.size());
  parallel_for(requests.size(),
               [&](std::size_t index) { built[index] = build(requests[index], parameters, index == asked); });
  if (!general) general = built.back();
  lock.lock();
  for (const auto& plan : built) {
    if (plan != general) plan->general = general;
    plans_.take() = plan;
  }
  return built[asked];
}

std::shared_ptr<LoadedPlan> PipelineState::build(const planner::Request& request,
                                                 const kernel::ParameterValues& parameters, bool may_tune) {
  const planner::Outline jobs = outline(request, &parameters);
  if (may_tune && settings_.tune && request.reach <= planner::Reach::size_class && request.on_device.empty())
    tune(jobs);
  auto loaded = std::make_shared<LoadedPlan>(LoadedPlan{request, plan(request, jobs)});
  if (jobs.is_size_bound) loaded->request.reach = planner::Reach::exact;
  loaded->binds_textures = std::ranges::any_of(
      loaded->plan.bindings, [](const planner::Binding& binding) { return binding.use.storage != Storage::buffer; });

  backend::Context& context = Internals::context(device_);
  std::vector<const kernel::Program*> missing;
  for (const auto& kernel : loaded->plan.kernels) {
    missing.push_back(&kernel.program);
    for (const kernel::Program& setup : kernel.program.setups) missing.push_back(&setup);
  }
  std::erase_if(missing, [&](const kernel::Program* program) { return context.kernels().is_loaded(program->source); });
  parallel_for(missing.size(),
               [&](std::size_t index) { context.kernels().get(missing[index]->name, missing[index]->source); });
  for (const auto& kernel : loaded->plan.kernels) loaded->programs.emplace_back(context, kernel.program);
  return loaded;
}

void PipelineState::run(const Items& items) {
  refuse_if_forked();
  std::unique_ptr<RunnerState> runner;
  if (const std::lock_guard lock(mutex_); !idle_runners_.empty()) {
    runner = std::move(idle_runners_.back());
    idle_runners_.pop_back();
  }
  // The pointer owns nothing, or the pipeline and its idle runners would keep each other alive.
  if (!runner) runner = std::make_unique<RunnerState>(std::shared_ptr<PipelineState>(std::shared_ptr<void>(), this));
  runner->run(items);
  if (!items.any_on_host()) runner->wait();
  const std::lock_guard lock(mutex_);
  idle_runners_.push_back(std::move(runner));
}

}  // namespace texflow::execution
