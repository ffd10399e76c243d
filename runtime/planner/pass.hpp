// The rows that each strip of a pass has of each image.
#pragma once

#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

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

  /// Of the image that the strips share out: the output, or for a statistic its input.
  [[nodiscard]] int shared_height(int output) const;
  /// What a strip gives of an output, or for a statistic what it measures. It may be empty.
  [[nodiscard]] kernel::Rows share(int output, int strip) const;
  /// The rows that a strip has of each image.
  [[nodiscard]] std::vector<kernel::Rows> rows_in(int strip) const;
  /// About what the images of one strip take.
  [[nodiscard]] std::uint64_t usual_strip_bytes() const;
};

}  // namespace texflow::planner
