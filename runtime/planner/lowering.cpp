#include "runtime/planner/lowering.hpp"

#include <algorithm>
#include <map>

#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::planner {
namespace {

template <class Item>
std::vector<bool> needed_for(const std::vector<int>& outputs, const std::vector<Item>& items) {
  std::vector<bool> needed(items.size());
  for (const int output : outputs) needed[output] = true;
  for (auto index = std::ssize(needed) - 1; index >= 0; --index) {
    for (const int input : items[index].inputs) needed[input] = needed[input] || needed[index];
  }
  return needed;
}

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
  Lowerer(const backend::Abilities& device, const Settings& settings) : device_(device), settings_(settings) {}

  int add_input(const Placement& placement, Format format) {
    check_pixels(placement.size, "the input");
    return push({.image = {.size = placement.size, .format = format, .margin = placement.traits.margin}});
  }

  int add_stage(const kernel::StagePtr& stage, std::vector<int> inputs) {
    Value value{.stage = stage, .inputs = std::move(inputs)};
    kernel::Situation situation = lowered.situation(value, device_, settings_.reproducible);
    std::vector<Format> formats;
    for (const auto& input : situation.inputs) formats.push_back(input.format);
    value.image =
        situation.output = {.size = stage->output_size(situation.inputs), .format = stage->output_format(formats)};
    check_pixels(value.image.size, stage->name());

    const auto& parts = split(*stage, situation);
    if (parts.empty()) return push(std::move(value));
    for (const auto& part : parts) value.inputs = {add_stage(part, value.inputs)};
    return value.inputs.front();
  }

  Lowered lowered;

 private:
  int push(Value value) {
    lowered.values.push_back(std::move(value));
    return static_cast<int>(lowered.values.size()) - 1;
  }

  void check_pixels(Size size, std::string_view what) const {
    check_size(size, what);
    if (pixel_count(size) > settings_.max_pixels) {
      fail(ErrorKind::limit, "{}: {} is beyond the limit of {} pixels", what, to_string(size), settings_.max_pixels);
    }
  }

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

  const backend::Abilities& device_;
  const Settings& settings_;
  std::map<std::pair<const kernel::Stage*, std::vector<int>>, std::vector<kernel::StagePtr>> splits_;
};

}  // namespace

kernel::Situation Lowered::situation(const Value& value, const backend::Abilities& device, bool reproducible) const {
  kernel::Situation situation{.device = device, .output = value.image, .reproducible = reproducible};
  for (const int input : value.inputs) situation.inputs.push_back(values[input].image);
  return situation;
}

Lowered lower(const graph::Description& graph, const std::vector<Placement>& inputs, const backend::Abilities& device,
              const Settings& settings) {
  require(inputs.size() == graph.inputs.size(), "the pipeline has {} inputs, but was given {}", graph.inputs.size(),
          inputs.size());
  Lowerer lowerer(device, settings);
  auto& values = lowerer.lowered.values;
  std::vector<int> value_of(graph.vertices.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    value_of[graph.inputs[i]] = lowerer.add_input(inputs[i], graph.vertices[graph.inputs[i]].format);
  }

  const std::vector<bool> needed = needed_for(graph.outputs, graph.vertices);
  for (std::size_t index = 0; index < graph.vertices.size(); ++index) {
    if (!needed[index]) continue;
    const graph::Vertex& vertex = graph.vertices[index];
    std::vector<int> operands;
    for (const int input : vertex.inputs) operands.push_back(value_of[input]);
    if (vertex.stage) {
      value_of[index] = lowerer.add_stage(vertex.stage, std::move(operands));
    } else if (!operands.empty()) {
      const Size before = values[operands.back()].image.size;
      const Size after = values[operands.front()].image.size;
      require(before == after, "a repeated step must keep the size, but turns {} into {}", to_string(before),
              to_string(after));
      value_of[index] = operands.front();
    }
    if (vertex.storage) values[value_of[index]].storage = vertex.storage;
  }

  auto& outputs = lowerer.lowered.outputs;
  for (const int output : graph.outputs) {
    const int value = value_of[output];
    const bool taken = !values[value].stage || std::count(outputs.begin(), outputs.end(), value) > 0;
    outputs.push_back(taken ? lowerer.add_stage(kernel::copy_stage(), {value}) : value);
  }
  drop_unread(lowerer.lowered);
  return std::move(lowerer.lowered);
}

}  // namespace texflow::planner
