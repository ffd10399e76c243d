#pragma once

#include <texflow/graph.hpp>

namespace texflow::pointwise {

/// `result` with the alpha of `original`, which has its size and its two or four channels.
Node with_alpha_of(const Node& result, const Node& original);

}  // namespace texflow::pointwise
