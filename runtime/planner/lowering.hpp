// The planner's first step: the stages that will really run, and the images between them.
#pragma once

#include "runtime/planner/request.hpp"
#include "runtime/planner/sizes.hpp"

namespace texflow::planner {

struct Value {
  kernel::StagePtr stage;  ///< Null for a graph input.
  std::vector<int> inputs;
  kernel::Operand image;  ///< With its size in the request.
  int size_id = 0;
  std::optional<Storage> storage{};  ///< Asked for by the user.
};

/// Holds only what the outputs need. Each output is a stage's result, and no two are the same value.
struct Lowered {
  kernel::Conditions conditions;
  SizeRules rules;              ///< The graph's, and more for the parts of stages that split.
  std::vector<Size> sizes;      ///< In the request, by their ids.
  std::vector<Value> values{};  ///< The graph's inputs first, in order.
  std::vector<int> outputs{};

  [[nodiscard]] kernel::Situation situation(const Value& value, const backend::Abilities& device) const;
};

Lowered lower(const graph::Description& graph, const SizeRules& rules, const Request& request,
              const kernel::Conditions& conditions, const backend::Abilities& device);

}  // namespace texflow::planner
