#include "runtime/execution/survey.hpp"

#include <algorithm>

#include "runtime/backend/transfer.hpp"
#include "runtime/core/internals.hpp"

namespace texflow::execution {
namespace {

bool are_kin(const planner::Request& first, const planner::Request& second) {
  const auto is_kin = [](const planner::Placement& one, const planner::Placement& other) { return one.is_kin(other); };
  return std::ranges::equal(first.inputs, second.inputs, is_kin) &&
         std::ranges::equal(first.outputs, second.outputs, is_kin);
}

void merge(std::vector<planner::Placement>& into, const std::vector<planner::Placement>& from,
           planner::Likeness& likeness) {
  for (std::size_t index = 0; index < into.size(); ++index) {
    into[index].weaken_for(from[index]);
    likeness.same_classes = likeness.same_classes && likeness.large &&
                            planner::size_class(into[index].size) == planner::size_class(from[index].size);
  }
}

}  // namespace

Survey::Survey(const PipelineState& pipeline)
    : pipeline_(pipeline), context_(Internals::context(pipeline.device())), size_count_(pipeline.rules().count()) {}

void Survey::take(const Items& items, ItemParameters& parameters) {
  sizes_.clear();
  inspections_.resize(items.all_inputs.size() + items.all_outputs.size());
  group_count_ = latest_group_ = 0;
  current_.on_device = parameters.on_device();
  for (int item = 0; item < items.count; ++item) {
    items.about(item, [&] {
      inspect(items, item, false);
      inspect(items, item, true);
      find_sizes(items, item, parameters);
      if (!pipeline_.forms().empty()) pipeline_.forms().choose(parameters.of(item), current_);
    });
    join_group(item);
  }
  for (Group& group : std::span(groups_).first(group_count_)) {
    group.request.batched = group.items.size() > 1;
    pipeline_.reach().settle(group.request, group.likeness);
  }
}

void Survey::inspect(const Items& items, int item, bool written) {
  const graph::Description& graph = *pipeline_.graph();
  const std::span<const View> views = written ? items.outputs(item) : items.inputs(item);
  const std::vector<int>& vertices = written ? graph.outputs : graph.inputs;
  const std::string_view side = written ? "output" : "input";
  require(views.size() == vertices.size(), "the pipeline has {} {}s, but was given {}", vertices.size(), side,
          views.size());
  std::vector<planner::Placement>& placements = written ? current_.outputs : current_.inputs;
  const std::size_t views_each = items.inputs_each + items.outputs_each;
  placements.resize(views.size());
  for (std::size_t index = 0; index < views.size(); ++index) {
    std::optional<View> bare;
    const bool drops_margin = written && views[index].margin() != Margin{};
    const View& view = drops_margin ? bare.emplace(Internals::without_margin(views[index])) : views[index];
    const Format format = graph.vertices[vertices[index]].format;
    require(view.format() == format, "{} {}: the view is {}, but the pipeline {} {}", side, index, view.format(),
            written ? "gives" : "takes", format);
    require(!written || view.writable(), "{} {}: the view is read-only, as that of a const Image or pointer is", side,
            index);
    backend::Inspection& found = inspections_[item * views_each + (written ? items.inputs_each : 0) + index];
    // Asking the driver takes longer than all else that an item needs.
    if (item == 0 || !backend::inspect_beside(view, *(&views[index] - views.size()), *(&found - views_each), found)) {
      found = naming([&] { return fmt::format("{} {}: ", side, index); },
                     [&] { return backend::inspect(context_, view, written); });
    }
    placements[index].describe(view, found, context_.abilities());
  }
}

void Survey::find_sizes(const Items& items, int item, ItemParameters& parameters) {
  std::vector<Size>& sizes = current_.sizes;
  const std::span<const View> inputs = items.inputs(item);
  if (item == 0 || follows_parameters_ ||
      !std::ranges::equal(inputs, std::span(sizes).first(inputs.size()), {},
                          [](const View& view) { return view.size(); })) {
    sizes.clear();
    for (const View& input : inputs) sizes.push_back(input.size());
    const kernel::OptionReader options(parameters.of(item));
    pipeline_.rules().complete(sizes, options);
    follows_parameters_ = options.asked() != 0;
    current_likeness_ = planner::Likeness::of_one(sizes, follows_parameters_);
  }
  for (std::size_t index = 0; const View& output : items.outputs(item)) {
    const Size given = sizes[pipeline_.rules().id_of(pipeline_.graph()->outputs[index])];
    require(output.size() == given, "output {}: the view is {}, but the pipeline gives {}", index, output.size(),
            given);
    ++index;
  }
  for (const Size size : sizes) sizes_.push_back(size);
}

void Survey::join_group(int item) {
  const auto suits = [this](const Group& group) {
    return !group.likeness.outsized && !current_likeness_.outsized && are_kin(group.request, current_);
  };
  if (group_count_ == 0 || !suits(groups_[latest_group_])) {
    const auto all = std::span(groups_).first(group_count_);
    latest_group_ = std::ranges::find_if(all, suits) - all.begin();
    if (latest_group_ == group_count_) return start_group(item);
  }
  auto& [request, items, likeness] = groups_[latest_group_];
  items.push_back(item);
  likeness.large = likeness.large && current_likeness_.large;
  likeness.same_sizes = likeness.same_sizes && request.sizes == current_.sizes;
  std::ranges::transform(request.forms, current_.forms, request.forms.begin(), std::ranges::max);
  merge(request.inputs, current_.inputs, likeness);
  merge(request.outputs, current_.outputs, likeness);
}

void Survey::start_group(int item) {
  if (group_count_ == groups_.size()) groups_.emplace_back();
  Group& group = groups_[group_count_++];
  group.request = current_;
  group.items.assign(1, item);
  group.likeness = current_likeness_;
}

void Survey::set_apart(std::size_t group, const LoadedPlan& plan, const Items& items, ItemParameters& parameters) {
  const bool is_exact = plan.request.reach == planner::Reach::exact;
  const bool has_more_rules = plan.plan.rules.count() > size_count_;
  if (is_exact ? groups_[group].likeness.same_sizes : !has_more_rules && !plan.binds_textures) return;

  std::size_t kept = 0;
  for (std::size_t place = 0; place < groups_[group].items.size(); ++place) {
    const int item = groups_[group].items[place];
    current_.sizes.assign(sizes(item).begin(), sizes(item).end());
    if (has_more_rules && !is_exact) {
      items.about(item, [&] { plan.plan.rules.complete(current_.sizes, kernel::OptionReader(parameters.of(item))); });
    }
    if (is_exact ? current_.sizes == plan.request.sizes
                 : plan.plan.holds(current_.sizes, context_.abilities(), needs_)) {
      groups_[group].items[kept++] = item;
      continue;
    }
    current_ = groups_[group].request;
    current_.sizes.assign(sizes(item).begin(), sizes(item).end());
    for (std::size_t index = 0; const View& view : items.inputs(item)) current_.inputs[index++].size = view.size();
    for (std::size_t index = 0; const View& view : items.outputs(item)) current_.outputs[index++].size = view.size();
    current_.reach = planner::Reach::exact;
    current_.batched = false;
    current_likeness_ = {};
    start_group(item);
  }
  groups_[group].items.resize(kept);
}

void each_group(const PipelineState& pipeline, const Items& items,
                const std::function<void(const Group&, const kernel::ParameterValues&)>& visit) {
  ItemParameters parameters(*pipeline.graph());
  parameters.start(items, Internals::context(pipeline.device()));
  Survey survey(pipeline);
  survey.take(items, parameters);
  for (const Group& group : survey.groups()) visit(group, parameters.of(group.items.front()));
}

}  // namespace texflow::execution
