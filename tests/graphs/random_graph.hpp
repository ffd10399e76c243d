// Seeded graphs of every kind of stage.
#pragma once

#include <string>
#include <texflow/graph.hpp>

namespace texflow::test {

/// Its images are numbered: the inputs, and then each step's result.
struct RandomGraph {
  struct Step {
    std::string text;
    Filter filter;
    std::vector<int> inputs;
  };
  int input_count = 0;
  std::vector<Format> formats;
  std::vector<Size> sizes;
  std::vector<Step> steps;
  std::vector<int> outputs;

  [[nodiscard]] Graph build() const;
  /// The graph of one step alone.
  [[nodiscard]] Graph build(const Step& step) const;
  [[nodiscard]] std::vector<Size> input_sizes() const { return {sizes.begin(), sizes.begin() + input_count}; }
  [[nodiscard]] std::string describe() const;
};

RandomGraph random_graph(unsigned seed, int step_count);

/// Those from 0 on, unless `TEXFLOW_TEST_SEEDS` names others.
std::vector<unsigned> random_seeds(unsigned usual_count);

}  // namespace texflow::test
