// From the options and an image's size to the result's size and the two axes.
#pragma once

#include "filters/resize/axis.hpp"

namespace texflow::resize {

struct Axes {
  Axis x;
  Axis y;

  [[nodiscard]] Size target() const { return {x.target, y.target}; }
};

void check_options(const Resize::Options& options);
Axes axes_for(const Resize::Options& options, Size source);

}  // namespace texflow::resize
