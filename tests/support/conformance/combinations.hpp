#pragma once

#include <vector>

namespace texflow::test {

/// For each axis, the index of a value.
using Combination = std::vector<int>;

/// Combinations that hold every pair of values of two axes. The earliest hold the most that is new, so any prefix is a
/// fair sample. `axes` has the number of values of each.
std::vector<Combination> pairwise(const std::vector<int>& axes, unsigned seed);

std::vector<Combination> full_product(const std::vector<int>& axes);

}  // namespace texflow::test
