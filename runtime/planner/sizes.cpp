#include "runtime/planner/sizes.hpp"

#include <algorithm>

#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::planner {

SizeRules::SizeRules(const graph::Description& graph, std::uint64_t max_pixels)
    : inputs_(graph.inputs.size()), max_pixels_(max_pixels), id_of_vertex_(graph.vertices.size()) {
  for (const int vertex : graph.inputs) {
    id_of_vertex_[vertex] = static_cast<int>(same_as_.size());
    same_as_.push_back(id_of_vertex_[vertex]);
  }
  const std::vector<bool> needed = needed_for(graph.outputs, graph.vertices);
  for (std::size_t index = 0; index < graph.vertices.size(); ++index) {
    const graph::Vertex& vertex = graph.vertices[index];
    if (!needed[index] || vertex.inputs.empty()) continue;
    std::vector<int> ids;
    std::vector<Format> formats;
    for (const int input : vertex.inputs) {
      ids.push_back(earliest(id_of_vertex_[input]));
      formats.push_back(graph.vertices[input].format);
    }
    id_of_vertex_[index] = vertex.stage ? add(vertex.stage, ids, std::move(formats)) : ids.front();
    if (vertex.stage || ids.front() == ids.back()) continue;
    push({nullptr, ids});
    same_as_[std::max(ids.front(), ids.back())] = std::min(ids.front(), ids.back());
  }
  for (int& id : id_of_vertex_) id = earliest(id);
}

int SizeRules::add(const kernel::StagePtr& stage, std::vector<int> input_ids, std::vector<Format> formats) {
  std::vector<int>& known = ids_by_stage_[stage.get()];
  const auto canonical = [this](int id) { return earliest(id); };
  for (const int id : known) {
    const Rule& rule = rules_[id - inputs_];
    if (std::ranges::equal(rule.inputs, input_ids, {}, canonical) && rule.formats == formats) return id;
  }
  return known.emplace_back(push({stage, std::move(input_ids), std::move(formats)}));
}

int SizeRules::push(Rule rule) {
  rules_.push_back(std::move(rule));
  return same_as_.emplace_back(static_cast<int>(same_as_.size()));
}

int SizeRules::earliest(int id) const {
  while (same_as_[id] != id) id = same_as_[id];
  return id;
}

void SizeRules::complete(std::vector<Size>& sizes, const kernel::OptionReader& options) const {
  for (std::size_t input = 0; sizes.size() == inputs_ && input < inputs_; ++input) check(sizes[input], "the input");
  thread_local std::vector<kernel::Operand> operands;
  while (sizes.size() < count()) {
    const auto& [stage, inputs, formats] = rules_[sizes.size() - inputs_];
    if (!stage) {
      const Size after = sizes[inputs.front()];
      require(sizes[inputs.back()] == after, "a repeated step must keep the size, but turns {} into {}",
              sizes[inputs.back()], after);
      sizes.push_back(after);
      continue;
    }
    operands.clear();
    for (const int id : inputs) operands.push_back({.size = sizes[id], .format = formats[operands.size()]});
    sizes.push_back(stage->output_size(operands, options));
    check(sizes.back(), stage->name());
  }
}

void SizeRules::check(Size size, std::string_view what) const {
  check_size(size, what);
  if (pixel_count(size) > max_pixels_) {
    fail(ErrorKind::limit, "{}: {} is beyond the limit of {} pixels", what, size, max_pixels_);
  }
}

}  // namespace texflow::planner
