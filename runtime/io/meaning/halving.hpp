// The levels of a pyramid.
#pragma once

#include "runtime/io/meaning/planes.hpp"

namespace texflow::io {

/// Gives each pixel of `halves` the mean of four, weighed by alpha and without holes, or for labels the first of them.
/// An odd last row or column counts twice. With `whole_numbers`, floats are rounded too.
void halve(const Frame& frame, bool whole_numbers, const Planes& planes, Planes halves);

}  // namespace texflow::io
