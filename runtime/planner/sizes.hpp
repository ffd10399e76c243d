// How every image's size follows from the inputs' and the parameters. It is worked out for each item of a run.
#pragma once

#include <map>

#include "runtime/graph/description.hpp"

namespace texflow::planner {

/// Sizes are known by their ids. The inputs' come first, and each rule gives one more. The turns of an iteration share
/// theirs, so an item costs what one turn does.
class SizeRules {
 public:
  SizeRules(const graph::Description& graph, std::uint64_t max_pixels);

  [[nodiscard]] std::size_t count() const { return inputs_ + rules_.size(); }
  /// For a vertex that an output needs, or an input.
  [[nodiscard]] int id_of(int vertex) const { return id_of_vertex_[vertex]; }
  /// The id of what a stage makes of these.
  int add(const kernel::StagePtr& stage, std::vector<int> input_ids, std::vector<Format> formats);

  /// Appends the sizes that are missing; the inputs' must be there. Throws for those that a stage cannot take.
  void complete(std::vector<Size>& sizes, const kernel::OptionReader& options) const;

 private:
  struct Rule {
    kernel::StagePtr stage;  ///< Null where a repeated step's result, the first, must have the size of the second.
    std::vector<int> inputs;
    std::vector<Format> formats{};
  };

  int push(Rule rule);
  [[nodiscard]] int earliest(int id) const;
  void check(Size size, std::string_view what) const;

  std::size_t inputs_;
  std::uint64_t max_pixels_;
  std::vector<Rule> rules_;
  std::vector<int> id_of_vertex_;
  std::map<const kernel::Stage*, std::vector<int>> ids_by_stage_;
  std::vector<int> same_as_;  ///< For each id: itself, or an earlier one that a rule has found equal.
};

/// Which of the items the `outputs` are computed from. Each has `inputs`, which come before it.
template <class Item>
std::vector<bool> needed_for(const std::vector<int>& outputs, const std::vector<Item>& items) {
  std::vector<bool> needed(items.size());
  for (const int output : outputs) needed[output] = true;
  for (auto index = std::ssize(needed) - 1; index >= 0; --index) {
    for (const int input : items[index].inputs) needed[input] = needed[input] || needed[index];
  }
  return needed;
}

}  // namespace texflow::planner
