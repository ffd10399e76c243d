#pragma once

#include <cstdint>
#include <vector>

namespace texflow {

/// A cube of nodes that a texture unit interpolates between. A node is four fractions of 65535, and x runs fastest.
struct Volume {
  int side = 0;
  std::vector<std::uint16_t> nodes;
};

}  // namespace texflow
