// From the options and an image's size to the result's size and the two axes.
#pragma once

#include <texflow/resize.hpp>

#include "filters/families/resize/axis.hpp"
#include "runtime/kernel/parameters.hpp"

namespace texflow::resize {

struct Axes {
  Axis x;
  Axis y;

  [[nodiscard]] Size target() const { return {x.target, y.target}; }
};

void check_options(const Resize::Options& options);
void check_box(std::span<const double> box, Size source);
Size target_size(const Resize::Options& options, Size source, const kernel::OptionReader& reader);
/// `box` is the option's values for this item.
Axes axes_for(const Resize::Options& options, Size source, Size target, std::span<const double> box = {});

/// It bounds a box's taps, whose tables must have room before a box in device memory is known.
inline int longest_box_side(Size source) { return 2 * std::max(source.width, source.height); }

}  // namespace texflow::resize
