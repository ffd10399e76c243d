#pragma once

#include <texflow/graph.hpp>

#include "filters/families/lookup/cube_file.hpp"

namespace texflow::lookup {

struct Curves {
  std::vector<std::vector<double>> entries;  ///< One to four curves of one length.
  Domain domain{};                           ///< A fourth curve shares the third's.
  bool white_is_one = false;                 ///< Else the entries are in the result's units.
  bool keep_alpha = false;
};

Curves curves_of(const CubeTable& table);

Node add_curves(const std::string& name, const std::shared_ptr<const Curves>& curves, const Node& input, Depth to);

/// A value at this depth lies at `value * scale + offset` in a table of this length.
struct Placing {
  std::array<double, 4> scale{};
  std::array<double, 4> offset{};
};
Placing placing_of(const Domain& domain, int length, Depth depth);

}  // namespace texflow::lookup
