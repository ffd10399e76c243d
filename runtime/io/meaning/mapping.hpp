// A change of geometry, as the metadata needs to ask about it.
#pragma once

#include <cmath>
#include <texflow/io/edit.hpp>

namespace texflow::io {

/// Left, top, right and bottom.
using Bounds = std::array<double, 4>;

struct Movement {
  Size from;
  Size to;
  std::optional<Mapping> mapping;  ///< It has an inverse.

  [[nodiscard]] bool is(const Mapping& other) const;
  [[nodiscard]] bool is_none() const { return from == to && is(unmoved); }
  /// Whether each point keeps its place in proportion to the picture.
  [[nodiscard]] bool is_stretch() const { return is(scaling(from, to)); }
  /// Whether it only scales and shifts, with no turn and no mirror.
  [[nodiscard]] bool is_upright() const;

  /// The rest need a mapping.
  [[nodiscard]] std::array<double, 2> point(double x, double y) const;
  /// On the scale on which the picture is 1 by 1.
  [[nodiscard]] std::array<double, 2> relative_point(double x, double y) const;
  /// What covers the part of the area that is still in the picture, if any is. Both are relative.
  [[nodiscard]] std::optional<Bounds> relative_area(const Bounds& area) const;

  /// New pixels in a length, across and down, from the old. Nothing if no two numbers say it.
  [[nodiscard]] std::optional<std::array<double, 2>> density(double x, double y) const;
};

Mapping inverse_of(const Mapping& mapping);
/// From the stored pixels of an EXIF orientation to upright ones.
Mapping turning_upright(Size stored, int orientation);

}  // namespace texflow::io
