// The levels of a pyramid.
#pragma once

#include "runtime/io/meaning/planes.hpp"

namespace texflow::io {

struct Halving {
  bool whole_numbers = false;  ///< Floats are rounded too.
  bool alpha_weighs = true;
};

/// Gives each pixel of `halves` the mean of four, without holes, or for labels the first of them. An odd last row or
/// column counts twice.
void halve(const Frame& frame, Halving how, const Planes& planes, Planes halves);

}  // namespace texflow::io
