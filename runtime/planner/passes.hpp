// Cuts a run into passes over strips of rows. Each pass has a graph of its own, which is planned like any other.
#pragma once

#include <texflow/strips.hpp>

#include "runtime/kernel/footprint.hpp"
#include "runtime/planner/sizes.hpp"

namespace texflow::planner {

/// One trip down some images. Images that stages join without moving rows share a *band*: in each strip they have the
/// same rows, which are all that any of them must give. So such stages run and fuse as they do on a whole image.
struct Pass {
  struct Image {
    int vertex = 0;  ///< In the whole graph.
    Size size;
    kernel::Footprint footprint{};
    int band = 0;
    bool in_one_piece = false;         ///< A value, or an image of a stage without a footprint.
    std::optional<Parameter> place{};  ///< For a placed stage.
  };

  graph::Description graph;
  std::vector<Image> images;  ///< By the vertices of `graph`.
  int strips = 1;

  /// What a strip gives of an output, or for a statistic what it measures. It may be empty.
  [[nodiscard]] kernel::Rows share(int output, int strip) const;
  /// The rows that a strip has of each image.
  [[nodiscard]] std::vector<kernel::Rows> rows_in(int strip) const;
};

/// The last pass gives the graph's outputs. Those before it give what is kept whole in between: statistics, and the
/// inputs and results of stages that have no footprint.
struct Passes {
  std::vector<Pass> all;
  StripReport report;
};

struct PassRequest {
  const graph::Description& graph;
  const SizeRules& rules;
  std::vector<Size> sizes;  ///< By the ids of `rules`.
  kernel::Conditions conditions;
  const backend::Abilities& device;
  std::uint64_t max_memory;
  int rows;  ///< As in `StripOptions`.
};

/// No passes if the images are so small that one strip holds them. Throws if they need more than `max_memory`.
Passes make_passes(const PassRequest& request);

}  // namespace texflow::planner
