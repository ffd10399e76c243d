#pragma once

#include <texflow/graph.hpp>

namespace texflow::statistics {

/// The integral in doubles, each a pixel of s32x2, with the channels side by side. It needs a device that has doubles.
Node integral_in_doubles(const Node& image, bool squares);

}  // namespace texflow::statistics
