// Keeps no-data values out of the stages' arithmetic, by carrying a mask of the real samples beside the image.
#pragma once

#include "filters/faces/text/script.hpp"

namespace texflow::text {

class Holes {
 public:
  Holes(const Node& image, double value);

  /// The stage's result. `plain` is what it makes of `image` when holes count as samples.
  Node apply(const ScriptStage& stage, const Node& image, const Node& plain);
  /// The image with its holes marked again.
  [[nodiscard]] Node marked(const Node& image) const;

 private:
  Node averaged(const ScriptStage& stage, const Node& image, Depth depth);
  Node spread(const ScriptStage& stage, const Node& image, Depth depth);

  double value_;
  Depth first_depth_;
  Node real_;  // Floats with the image's channels: 1 for a real sample, 0 for a hole.
};

}  // namespace texflow::text
