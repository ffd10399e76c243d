#include "runtime/execution/runner.hpp"

#include <algorithm>

#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/quiet_wait.hpp"
#include "runtime/execution/oversized.hpp"
#include "runtime/system/forks.hpp"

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
      parameters_(*pipeline_->graph()),
      scratch_(context_, [this] { release_textures(); }),
      binder_(context_),
      survey_(*pipeline_) {}

RunnerState::~RunnerState() {
  wait_quietly([this] { queue_->wait_for_mark(); });
}

void RunnerState::set_all(const kernel::ParameterValues& values) {
  for (std::size_t index = 0; const auto& entry : values.entries())
    set(pipeline_->graph()->parameters[index++], entry.values);
}

void RunnerState::run(const Items& items) {
  if (!items.any_on_host()) return enqueue(items);
  if (!outgrows_device(items, context_.abilities())) {
    try {
      enqueue(items);
      return wait();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::out_of_memory || !may_retry_in_strips(items)) throw;
    }
  }
  wait();
  scratch_.release();
  parameters_.start(items, context_);
  survey_.take(items, parameters_);
  overlaps_.check(items, survey_.inspections(), {});
  run_items_in_strips(*pipeline_, items, parameters_);
}

void RunnerState::enqueue(const Items& items) {
  refuse_if_forked();
  if (items.count == 0) return;
  parameters_.start(items, context_);
  survey_.take(items, parameters_);
  find_plans(items);
  overlaps_.check(items, survey_.inspections(), [this](int item, std::size_t input, std::size_t output) {
    const auto has_item = [item](const Group& group) { return std::ranges::binary_search(group.items, item); };
    const auto group = std::ranges::find_if(survey_.groups(), has_item) - survey_.groups().begin();
    return !reads_after_writing(plans_[group]->plan, input, output);
  });

  const std::size_t max_textures = context_.abilities().textures_hold_memory() ? 64 : 1024;
  if (binder_.object_count() > std::max(max_textures, 2 * textures_in_last_run_)) release_textures();
  textures_in_last_run_ = 0;
  try {
    queue_groups(items);
  } catch (const Error&) {
    // What was queued must not touch the caller's memory after the caller hears of the failure.
    bool capturing = false;
    wait_quietly([&] { capturing = queue_->capturing(); });
    if (!capturing) wait_quietly([this] { wait(); });
    throw;
  }
}

void RunnerState::find_plans(const Items& items) {
  plans_.clear();
  while (plans_.size() < survey_.groups().size()) {
    const Group& group = survey_.groups()[plans_.size()];
    const int first = group.items.front();
    const auto load = [&] { return pipeline_->load(group.request, parameters_.of(first)); };
    const ReadyPlan* ready =
        ready_.find([&](const ReadyPlan& kept) { return kept.loaded && kept.loaded->request.serves(group.request); });
    plans_.push_back(ready != nullptr ? ready->loaded : items.about(first, load));
    survey_.set_apart(plans_.size() - 1, *plans_.back(), items, parameters_);
  }
}

RunnerState::ReadyPlan& RunnerState::make_ready(const std::shared_ptr<const LoadedPlan>& plan) {
  if (ReadyPlan* found = ready_.find([&](const ReadyPlan& kept) { return kept.loaded == plan; })) return *found;
  // The forms of a pipeline share the memory for their tables.
  ReadyPlan* other_form = ready_.find(
      [&](const ReadyPlan& kept) { return kept.loaded && kept.loaded->most_general() == plan->most_general(); });
  ReadyPlan& ready = other_form != nullptr ? *other_form : ready_.take(context_);
  ready.loaded.reset();
  ready.dispatch.reset(plan->programs, plan->plan.bindings.size());
  ready.loaded = plan;
  return ready;
}

void RunnerState::queue_groups(const Items& items) {
  // A stage may refuse a parameter's value, and must do so before the first wave runs.
  bool needs_rehearsal = !parameters_.is_empty();
  for (std::size_t group = 0; group < plans_.size(); ++group) {
    for (std::span<const int> waiting = survey_.groups()[group].items; !waiting.empty();) {
      if (plans_[group]->general) reserve_scratch(plans_[group]->general->plan, items, waiting);
      ReadyPlan& ready = make_ready(plans_[group]);
      const std::span<const int> wave = fill_wave(ready, items, waiting);
      if (std::exchange(needs_rehearsal, false) && std::ssize(wave) < items.count) {
        rehearse(items);
        continue;
      }
      queue_wave(ready, items, wave);
      keep_alive(ready);
      waiting = waiting.subspan(wave.size());
    }
  }
}

void RunnerState::rehearse(const Items& items) {
  for (std::size_t group = 0; group < plans_.size(); ++group) {
    for (std::span<const int> waiting = survey_.groups()[group].items; !waiting.empty();) {
      waiting = waiting.subspan(fill_wave(make_ready(plans_[group]), items, waiting).size());
    }
  }
}

std::span<const Size> RunnerState::sizes_in(const planner::Plan& plan, int item,
                                            const kernel::ParameterValues& values) {
  const std::span<const Size> sizes = survey_.sizes(item);
  if (sizes.size() >= plan.rules.count()) return sizes;
  item_sizes_.assign(sizes.begin(), sizes.end());
  plan.rules.complete(item_sizes_, kernel::OptionReader(values));
  return item_sizes_;
}

void RunnerState::reserve_scratch(const planner::Plan& plan, const Items& items, std::span<const int> waiting) {
  if (plan.slots.empty()) return;
  scratch_.begin(plan);
  for (const int item : waiting) {
    if (!items.about(item, [&] { return scratch_.add(sizes_in(plan, item, parameters_.of(item))); })) break;
  }
  scratch_.reserve();
}

std::span<const int> RunnerState::fill_wave(ReadyPlan& ready, const Items& items, std::span<const int> waiting) {
  constexpr int most_items = 1 << 14;
  const planner::Plan& plan = ready.loaded->plan;
  const int end = std::min(waiting.front() + most_items, waiting.back() + 1);
  ready.dispatch.begin(waiting.front(), end - waiting.front());
  scratch_.begin(plan);
  wave_sizes_.clear();
  std::size_t count = 0;
  for (; count < waiting.size() && waiting[count] < end; ++count) {
    if (count > 0 && ready.dispatch.is_full()) break;
    const int item = waiting[count];
    const bool has_room = items.about(item, [&] {
      const kernel::ParameterValues& values = parameters_.of(item);
      const std::span<const Size> sizes = sizes_in(plan, item, values);
      if (!scratch_.add(sizes)) return false;
      ready.dispatch.add({sizes, values, item});
      if (!plan.slots.empty()) wave_sizes_.insert(wave_sizes_.end(), sizes.begin(), sizes.end());
      return true;
    });
    if (!has_room) break;
  }
  return waiting.first(count);
}

void RunnerState::queue_wave(ReadyPlan& ready, const Items& items, std::span<const int> wave) {
  const planner::Plan& plan = ready.loaded->plan;
  scratch_.reserve();
  for (std::size_t index = 0; const auto& [image_index, use] : plan.bindings) {
    const planner::PlanImage& image = plan.images[image_index];
    const bool is_plain = kernel::Binder::is_plain(use);
    for (std::size_t place = 0; place < wave.size(); ++place) {
      if (!image.in_place) {
        const Size size = wave_sizes_[place * plan.rules.count() + image.size_id];
        ready.dispatch.bind(index, binder_.bind(scratch_.locate(image, size, place), use));
        continue;
      }
      const View& view =
          image.input >= 0 ? items.inputs(wave[place])[image.input] : items.outputs(wave[place])[image.output];
      ready.dispatch.bind(
          index, is_plain ? kernel::Binder::bind_plain(view, use.storage)
                          : binder_.bind(
                                kernel::LocatedImage(image.input >= 0 ? view : Internals::without_margin(view)), use));
    }
    if (image.in_place && !is_plain) textures_in_last_run_ += wave.size();
    ++index;
  }

  transfer(plan, items, wave, true);
  ready.dispatch.prepare(*queue_, parameters_.of(wave.front()), binder_);
  for (const planner::Step& step : plan.steps) ready.dispatch.launch(*queue_, step.kernel, step.bindings);
  transfer(plan, items, wave, false);
}

void RunnerState::transfer(const planner::Plan& plan, const Items& items, std::span<const int> wave, bool uploads) {
  for (const int index : plan.crossing) {
    const planner::PlanImage& image = plan.images[index];
    if (uploads != (image.input >= 0)) continue;
    backend::JoinedCopies copies(*queue_);
    for (std::size_t place = 0; place < wave.size(); ++place) {
      const View& host = uploads ? items.inputs(wave[place])[image.input] : items.outputs(wave[place])[image.output];
      const View scratch = scratch_.locate(image, host.size(), place).view;
      if (uploads) copies.add(Internals::outer(host), Internals::outer(scratch));
      if (!uploads) copies.add(scratch, host);
    }
    copies.finish();
  }
}

/// Makes sure that what the queued work uses is not released before it.
void RunnerState::keep_alive(ReadyPlan& ready) {
  kernel::TableMemory& tables = ready.dispatch.memory();
  const bool owns_nothing = ready.loaded->plan.slots.empty() && tables.is_empty() && binder_.object_count() == 0;
  if (owns_nothing && !context_.abilities().defers_work()) return;
  if (!queue_->capturing()) return queue_->mark();
  scratch_.share(captured_);
  binder_.share(captured_);
  tables.share(captured_);
  std::sort(captured_.begin(), captured_.end(), std::owner_less<>());
  const auto same = [](const auto& first, const auto& second) { return !first.owner_before(second); };
  captured_.erase(std::unique(captured_.begin(), captured_.end(), same), captured_.end());
}

void RunnerState::release_textures() {
  queue_->wait_for_mark();
  binder_.clear();
}

std::vector<Storage> RunnerState::bound_storages() {
  std::vector<Storage> storages;
  for (const auto& loaded : plans_) {
    const kernel::Dispatch& dispatch = make_ready(loaded).dispatch;
    for (int kernel = 0; kernel < std::ssize(loaded->plan.kernels); ++kernel) {
      for (const int binding : std::ranges::find(loaded->plan.steps, kernel, &planner::Step::kernel)->bindings) {
        storages.push_back(dispatch.storage(binding));
      }
    }
  }
  return storages;
}

}  // namespace texflow::execution
