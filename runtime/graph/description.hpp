// A graph as the user built it.
#pragma once

#include <optional>
#include <texflow/graph.hpp>

#include "runtime/kernel/stage.hpp"

namespace texflow::graph {

/// Without a stage it is a graph input or, if it has inputs, another name for the first, whose size the rest must have.
struct Vertex {
  kernel::StagePtr stage;
  std::vector<int> inputs;
  Format format = Format::u8x1;
  std::optional<Storage> storage{};
};

struct Description {
  std::vector<Vertex> vertices;  ///< Inputs come before their users.
  std::vector<int> inputs;
  std::vector<int> outputs;
  std::vector<Parameter> parameters;
  int distinct_stages = 0;  ///< Without the copies that `repeat` makes.
  std::size_t all_stages = 0;

  int add(Vertex vertex);
};

/// Throws unless the parameter may take these values.
void check_values(const Parameter& parameter, std::span<const double> values);

/// Adds a stage to the graph of its inputs.
Node add_stage(kernel::StagePtr stage, const std::vector<Node>& inputs);

/// The filter that adds this one stage.
Filter stage_filter(kernel::StagePtr stage, int input_count = 1);

}  // namespace texflow::graph
