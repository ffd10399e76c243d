#include "runtime/planner/lowering.hpp"

#include <algorithm>
#include <map>

#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"

namespace texflow::planner {
namespace {

/// An image that an iteration carries in and never reads was needed only for its size.
void drop_unread(Lowered& lowered) {
  const std::vector<bool> read = needed_for(lowered.outputs, lowered.values);
  std::vector<Value> kept;
  std::vector<int> new_index;
  for (Value& value : lowered.values) {
    const bool keep = read[new_index.size()] || !value.stage;
    new_index.push_back(static_cast<int>(kept.size()));
    for (int& input : value.inputs) input = new_index[input];
    if (keep) kept.push_back(std::move(value));
  }
  for (int& output : lowered.outputs) output = new_index[output];
  lowered.values = std::move(kept);
}

class Lowerer {
 public:
  Lowerer(Lowered& lowered, const backend::Abilities& device) : lowered_(lowered), device_(device) {}

  int push(Value value) {
    value.image.size = lowered_.sizes[value.size_id];
    lowered_.values.push_back(std::move(value));
    return static_cast<int>(lowered_.values.size()) - 1;
  }

  /// A part of a split stage has no `size_id` yet, unless it is the last.
  int add_stage(const kernel::StagePtr& stage, std::vector<int> inputs, std::optional<int> size_id) {
    std::vector<int> ids;
    std::vector<Format> formats;
    for (const int input : inputs) {
      ids.push_back(lowered_.values[input].size_id);
      formats.push_back(lowered_.values[input].image.format);
    }
    Value value{.stage = stage, .inputs = std::move(inputs), .image = {.format = stage->output_format(formats)}};
    value.size_id = size_id ? *size_id : lowered_.rules.add(stage, std::move(ids), std::move(formats));
    lowered_.rules.complete(lowered_.sizes, kernel::OptionReader(*lowered_.conditions.parameters));
    value.image.size = lowered_.sizes[value.size_id];

    const auto& parts = split(*stage, lowered_.situation(value, device_));
    if (parts.empty()) return push(std::move(value));
    if (stage->splits_by_sizes() && lowered_.values.size() + parts.size() > limits::stages) {
      fail(ErrorKind::limit, "{}: the graph is beyond the limit of {} stages", stage->name(), limits::stages);
    }
    for (const auto& part : parts) {
      // The turns of one part share the whole's size, and so their kernel.
      const bool has_size = part == parts.back();
      value.inputs = {add_stage(part, value.inputs, has_size ? std::optional(value.size_id) : std::nullopt)};
    }
    return value.inputs.front();
  }

 private:
  /// Remembered, so that the turns of an iteration share their parts and so their kernels.
  const std::vector<kernel::StagePtr>& split(const kernel::Stage& stage, const kernel::Situation& situation) {
    std::vector<int> shape;
    for (const auto& [size, format, margin, plain, can_interpolate, alignment] : situation.inputs) {
      shape.insert(shape.end(), {size.width, size.height, static_cast<int>(format), margin.left, margin.top,
                                 margin.right, margin.bottom});
    }
    const auto [entry, is_new] = splits_.try_emplace({&stage, std::move(shape)});
    if (is_new) entry->second = stage.split(situation);
    return entry->second;
  }

  Lowered& lowered_;
  const backend::Abilities& device_;
  std::map<std::pair<const kernel::Stage*, std::vector<int>>, std::vector<kernel::StagePtr>> splits_;
};

}  // namespace

kernel::Situation Lowered::situation(const Value& value, const backend::Abilities& device) const {
  std::vector<kernel::Operand> inputs;
  inputs.reserve(value.inputs.size());
  for (const int input : value.inputs) inputs.push_back(values[input].image);
  return {conditions, device, std::move(inputs), value.image};
}

Lowered lower(const graph::Description& graph, const SizeRules& rules, const Request& request,
              const kernel::Conditions& conditions, const backend::Abilities& device) {
  Lowered lowered{conditions, rules, request.sizes};
  Lowerer lowerer(lowered, device);
  std::vector<int> value_of(graph.vertices.size());
  for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
    const int vertex = graph.inputs[i];
    value_of[vertex] =
        lowerer.push({.image = {.format = graph.vertices[vertex].format, .margin = request.inputs[i].traits.margin},
                      .size_id = rules.id_of(vertex)});
  }

  const std::vector<bool> needed = needed_for(graph.outputs, graph.vertices);
  auto form = request.forms.begin();
  for (int index = 0; index < std::ssize(graph.vertices); ++index) {
    const graph::Vertex& vertex = graph.vertices[index];
    kernel::StagePtr stage = vertex.stage;
    if (stage && !stage->cheaper_forms().empty() && form != request.forms.end()) {
      if (*form < stage->cheaper_forms().size()) stage = vertex.stage->cheaper_forms()[*form];
      ++form;
    }
    if (!needed[index]) continue;
    std::vector<int> operands;
    for (const int input : vertex.inputs) operands.push_back(value_of[input]);
    if (stage) {
      value_of[index] = lowerer.add_stage(stage, std::move(operands), rules.id_of(index));
    } else if (!operands.empty()) {
      value_of[index] = operands.front();
    }
    if (vertex.storage) lowered.values[value_of[index]].storage = vertex.storage;
  }

  for (const int output : graph.outputs) {
    const int value = value_of[output];
    const bool taken = !lowered.values[value].stage || std::ranges::count(lowered.outputs, value) > 0;
    lowered.outputs.push_back(taken ? lowerer.add_stage(kernel::copy_stage(), {value}, rules.id_of(output)) : value);
  }
  drop_unread(lowered);
  return lowered;
}

}  // namespace texflow::planner
