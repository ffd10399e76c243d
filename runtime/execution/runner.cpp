#include "runtime/execution/runner.hpp"

#include <algorithm>

#include "runtime/backend/quiet_wait.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/report.hpp"

namespace texflow::execution {
namespace {

/// Whether a kernel reads an input when, or after, an output is written.
bool reads_after_writing(const planner::Plan& plan, std::size_t input, std::size_t output) {
  bool written = false;
  for (const planner::Step& step : plan.steps) {
    written = written || plan.images[step.images.back()].output == static_cast<int>(output);
    const auto is_input = [&](int image) { return plan.images[image].input == static_cast<int>(input); };
    if (written && std::any_of(step.images.begin(), step.images.end(), is_input)) return true;
  }
  return false;
}

}  // namespace

RunnerState::RunnerState(std::shared_ptr<PipelineState> pipeline, const std::optional<Stream>& stream)
    : pipeline_(std::move(pipeline)),
      context_(Internals::context(pipeline_->device())),
      queue_(stream ? backend::queue_of(context_, *stream)
                    : context_.create_queue(backend::Ordering::with_default_stream)),
      stream_(stream ? *stream : Internals::stream(context_.abilities().info.api, queue_->handle(), queue_)),
      scratch_(context_, [this] { release_textures(); }),
      binder_(context_) {}

RunnerState::~RunnerState() {
  backend::wait_quietly([this] { queue_->wait_for_mark(); });
}

void RunnerState::set(const Parameter& parameter, const std::vector<double>& values) {
  const auto& declared = pipeline_->graph()->parameters;
  const std::uint64_t identity = Internals::identity(parameter);
  require(std::ranges::any_of(declared, [&](const Parameter& own) { return Internals::identity(own) == identity; }),
          "parameter {}: it does not belong to this pipeline", parameter.name());
  graph::check_values(parameter, values);
  std::vector<double>& current = values_[identity];
  if (current == values) return;
  current = values;
  ++version_;
}

void RunnerState::enqueue(std::span<const View> inputs, std::span<const View> outputs) {
  pipeline_->check(inputs, outputs, checked_);
  PlanArguments& arguments = arguments_for(checked_.request);
  check_overlaps(arguments.plan()->plan, inputs, outputs);

  // An OpenCL image keeps the caller's buffer from being freed, so fewer of those are kept.
  const std::size_t max_textures = stream_.api() == Api::cuda ? 1024 : 64;
  if (binder_.object_count() > max_textures) release_textures();
  scratch_.reserve(arguments.plan()->plan.slots);
  arguments.update(values_, version_, context_, *queue_);
  try {
    queue_plan(arguments, inputs, outputs);
    keep_alive(arguments);
  } catch (const Error&) {
    // What was queued must not touch the caller's memory after the caller hears of the failure.
    bool capturing = false;
    backend::wait_quietly([&] { capturing = queue_->capturing(); });
    if (!capturing) backend::wait_quietly([this] { wait(); });
    throw;
  }
}

PlanArguments& RunnerState::arguments_for(const planner::Request& request) {
  constexpr std::size_t max_plans = 16;
  auto found = std::find_if(arguments_.begin(), arguments_.end(),
                            [&](const PlanArguments& kept) { return kept.plan()->request == request; });
  if (found == arguments_.end()) {
    auto plan = pipeline_->load(request);
    if (arguments_.size() < max_plans) arguments_.emplace_back();
    found = std::prev(arguments_.end());
    found->reset(std::move(plan));
  }
  arguments_.splice(arguments_.begin(), arguments_, found);
  return arguments_.front();
}

void RunnerState::check_overlaps(const planner::Plan& plan, std::span<const View> inputs,
                                 std::span<const View> outputs) const {
  const auto& inspections = checked_.inspections;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    const auto meets = [&](const View& other, std::size_t inspection) {
      return backend::overlap(outputs[output], inspections[inputs.size() + output], other, inspections[inspection]);
    };
    for (std::size_t earlier = 0; earlier < output; ++earlier) {
      require(!meets(outputs[earlier], inputs.size() + earlier), "outputs {} and {} overlap", earlier, output);
    }
    // Host inputs are uploaded before anything is written.
    for (std::size_t input = 0; input < inputs.size() && outputs[output].memory() != Memory::host; ++input) {
      require(!meets(Internals::outer(inputs[input]), input) || !reads_after_writing(plan, input, output),
              "output {} overlaps input {}, which would still be read while it is written; give it other memory",
              output, input);
    }
  }
}

void RunnerState::queue_plan(PlanArguments& arguments, std::span<const View> inputs, std::span<const View> outputs) {
  const LoadedPlan& loaded = *arguments.plan();
  const planner::Plan& plan = loaded.plan;
  located_.clear();
  for (const planner::PlanImage& image : plan.images) {
    if (image.in_place) {
      located_.emplace_back(image.input >= 0 ? inputs[image.input] : Internals::without_margin(outputs[image.output]));
      continue;
    }
    located_.push_back(scratch_.locate(image));
    if (image.input < 0) continue;
    backend::copy_planes(*queue_, Internals::outer(inputs[image.input]), Internals::outer(located_.back().view));
  }

  bound_.resize(plan.kernels.size());
  for (const planner::Step& step : plan.steps) {
    const kernel::Program& program = plan.kernels[step.kernel].program;
    std::vector<kernel::BoundImage>& bound = bound_[step.kernel];
    bound.clear();
    for (const int image : step.images) bound.push_back(binder_.bind(located_[image], program.images[bound.size()]));
    binder_.bind_volumes(program, arguments.block(step.kernel));
    kernel::launch(*queue_, *loaded.kernels[step.kernel], program.grid, arguments.block(step.kernel), bound,
                   arguments.tables(step.kernel));
  }

  for (std::size_t index = 0; index < plan.images.size(); ++index) {
    const planner::PlanImage& image = plan.images[index];
    if (!image.in_place && image.output >= 0)
      backend::copy_planes(*queue_, located_[index].view, outputs[image.output]);
  }
}

/// Makes sure that what the queued work uses is not released before it.
void RunnerState::keep_alive(PlanArguments& arguments) {
  const bool owns_nothing =
      arguments.plan()->plan.slots.empty() && !arguments.has_tables() && binder_.object_count() == 0;
  if (owns_nothing && stream_.api() == Api::cuda) return;
  if (!queue_->capturing()) return queue_->mark();
  scratch_.share(captured_);
  binder_.share(captured_);
  arguments.share(captured_);
  std::sort(captured_.begin(), captured_.end(), std::owner_less<>());
  const auto same = [](const auto& first, const auto& second) { return !first.owner_before(second); };
  captured_.erase(std::unique(captured_.begin(), captured_.end(), same), captured_.end());
}

void RunnerState::release_textures() {
  queue_->wait_for_mark();
  binder_.clear();
}

std::vector<Storage> RunnerState::bound_storages() const {
  std::vector<Storage> storages;
  for (const auto& images : bound_) {
    for (const kernel::BoundImage& image : images) storages.push_back(image.storage);
  }
  return storages;
}

}  // namespace texflow::execution
