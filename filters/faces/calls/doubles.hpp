// Between floats and the doubles of a `Carrier`. It takes only integer arithmetic, which every device has.
#pragma once

#include <texflow/graph.hpp>

namespace texflow::calls {

/// Rounds to the nearest f32.
Node from_doubles(const Node& carrier, int channels);
Node to_doubles(const Node& floats);

}  // namespace texflow::calls
