// The kernels that interpolate.
#pragma once

#include <optional>

#include "filters/resize/geometry.hpp"
#include "runtime/kernel/stage.hpp"

namespace texflow::resize {

/// Pillow works on 8-bit images in fixed point, and rounds and clamps between its passes.
inline bool is_fixed_point(const Axes& axes, Depth depth) {
  return axes.x.like == Resize::Like::pillow && depth == Depth::u8;
}

/// The general form. It and the float variants give the same bytes.
kernel::Code pixel_code(const Axes& axes, Depth depth);

/// The best first.
std::vector<kernel::Variant> float_variants(const Axes& axes, const kernel::Situation& situation);
std::vector<kernel::Variant> tensor_variants(const Axes& axes, const kernel::Situation& situation);
std::vector<kernel::Variant> columns_first_variants(const Axes& axes, const kernel::Situation& situation);
std::optional<kernel::Variant> sampling_variant(const Axes& axes, const kernel::Situation& situation);

}  // namespace texflow::resize
