#pragma once

#include <texflow/graph.hpp>

namespace texflow::pointwise {

/// What `Premultiplied` does. With `gives_colours`, a result of another depth is divided by its alpha too.
Node premultiplied(const Filter& filter, std::vector<Node> inputs, bool gives_colours);

/// `result` with the alpha of `original`, which has its size and its two or four channels, times `factor`.
Node with_alpha_of(const Node& result, const Node& original, double factor);

}  // namespace texflow::pointwise
