#pragma once

#include <vector>

namespace texflow::test {

/// One choice.
struct Axis {
  int values = 0;
  bool is_crossed = false;
};

/// For each axis, the index of a value.
using Combination = std::vector<int>;

/// Combinations that hold every pair of values of two axes. The earliest hold the most that is new, so any prefix is a
/// fair sample.
std::vector<Combination> pairwise(const std::vector<Axis>& axes, unsigned seed);

/// Every combination of the crossed axes, once. The values of each other axis are dealt out evenly among them.
std::vector<Combination> full_product(const std::vector<Axis>& axes, unsigned seed);

}  // namespace texflow::test
