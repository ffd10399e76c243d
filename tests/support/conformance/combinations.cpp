#include "tests/support/conformance/combinations.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <set>

namespace texflow::test {
namespace {

/// An axis and its value, then a later axis and its value. A value paired with itself stands for that value alone.
using ValuePair = std::array<int, 4>;

template <class Visit>
void for_each_pair(const Combination& row, Visit visit) {
  for (int a = 0; a < std::ssize(row); ++a) {
    for (int b = a; b < std::ssize(row); ++b) visit(ValuePair{a, row[a], b, row[b]});
  }
}

std::set<ValuePair> all_pairs(const std::vector<int>& axes) {
  std::set<ValuePair> pairs;
  for (int a = 0; a < std::ssize(axes); ++a) {
    for (int i = 0; i < axes[a]; ++i) {
      pairs.insert({a, i, a, i});
      for (int b = a + 1; b < std::ssize(axes); ++b) {
        for (int j = 0; j < axes[b]; ++j) pairs.insert({a, i, b, j});
      }
    }
  }
  return pairs;
}

/// What one axis of a row adds. A value not yet seen outweighs any number of pairs.
int novelty(const Combination& row, int axis, const std::set<ValuePair>& missing) {
  int gain = 0;
  for (int other = 0; other < std::ssize(row); ++other) {
    const auto [a, b] = std::minmax(axis, other);
    if (missing.contains({a, row[a], b, row[b]})) gain += a == b ? 1000 : 1;
  }
  return gain;
}

}  // namespace

std::vector<Combination> pairwise(const std::vector<int>& axes, unsigned seed) {
  std::mt19937 random(seed);
  std::set<ValuePair> missing = all_pairs(axes);
  std::vector<Combination> rows;
  while (!missing.empty()) {
    Combination row;
    for (const int count : axes) row.push_back(static_cast<int>(random() % count));
    // From one missing pair, changes that only ever gain must end in a row that adds something.
    const auto [a, i, b, j] = *std::next(missing.begin(), static_cast<int>(random() % missing.size()));
    row[a] = i;
    row[b] = j;
    for (int axis = 0; axis < std::ssize(axes); ++axis) {
      Combination changed = row;
      for (changed[axis] = 0; changed[axis] < axes[axis]; ++changed[axis]) {
        if (novelty(changed, axis, missing) > novelty(row, axis, missing)) row = changed;
      }
    }
    for_each_pair(row, [&](const ValuePair& pair) { missing.erase(pair); });
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<Combination> full_product(const std::vector<int>& axes) {
  std::vector<Combination> rows{{}};
  for (const int count : axes) {
    std::vector<Combination> longer;
    for (const Combination& row : rows) {
      for (int value = 0; value < count; ++value) longer.emplace_back(row).push_back(value);
    }
    rows = std::move(longer);
  }
  return rows;
}

}  // namespace texflow::test
