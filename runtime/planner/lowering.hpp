// The planner's first step: sizes for every image, and the stages that will really run.
#pragma once

#include "runtime/graph/description.hpp"
#include "runtime/planner/request.hpp"

namespace texflow::planner {

struct Value {
  kernel::StagePtr stage;  ///< Null for a graph input.
  std::vector<int> inputs;
  kernel::Operand image;
  std::optional<Storage> storage{};  ///< Asked for by the user.
};

/// Holds only what the outputs need. Each output is a stage's result, and no two are the same value.
struct Lowered {
  std::vector<Value> values;  ///< The graph's inputs first, in order.
  std::vector<int> outputs;

  [[nodiscard]] kernel::Situation situation(const Value& value, const backend::Abilities& device,
                                            bool reproducible) const;
};

Lowered lower(const graph::Description& graph, const std::vector<Placement>& inputs, const backend::Abilities& device,
              const Settings& settings);

}  // namespace texflow::planner
