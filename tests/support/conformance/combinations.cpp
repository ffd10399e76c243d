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

std::set<ValuePair> all_pairs(const std::vector<Axis>& axes) {
  std::set<ValuePair> pairs;
  for (int a = 0; a < std::ssize(axes); ++a) {
    for (int i = 0; i < axes[a].values; ++i) {
      pairs.insert({a, i, a, i});
      for (int b = a + 1; b < std::ssize(axes); ++b) {
        for (int j = 0; j < axes[b].values; ++j) pairs.insert({a, i, b, j});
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

std::vector<Combination> pairwise(const std::vector<Axis>& axes, unsigned seed) {
  std::mt19937 random(seed);
  std::set<ValuePair> missing = all_pairs(axes);
  std::vector<Combination> rows;
  while (!missing.empty()) {
    Combination row;
    for (const Axis& axis : axes) row.push_back(static_cast<int>(random() % axis.values));
    // From one missing pair, changes that only ever gain must end in a row that adds something.
    const auto [a, i, b, j] = *std::next(missing.begin(), static_cast<int>(random() % missing.size()));
    row[a] = i;
    row[b] = j;
    for (int axis = 0; axis < std::ssize(axes); ++axis) {
      Combination changed = row;
      for (changed[axis] = 0; changed[axis] < axes[axis].values; ++changed[axis]) {
        if (novelty(changed, axis, missing) > novelty(row, axis, missing)) row = changed;
      }
    }
    for_each_pair(row, [&](const ValuePair& pair) { missing.erase(pair); });
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<Combination> full_product(const std::vector<Axis>& axes, unsigned seed) {
  int count = 1;
  for (const Axis& axis : axes) count *= axis.is_crossed ? axis.values : 1;
  std::mt19937 random(seed);
  std::vector<Combination> rows(count);
  int period = 1;
  for (const Axis& axis : axes) {
    std::vector<int> column(count);
    for (int row = 0; row < count; ++row) column[row] = (axis.is_crossed ? row / period : row) % axis.values;
    if (axis.is_crossed) {
      period *= axis.values;
    } else {
      std::shuffle(column.begin(), column.end(), random);
    }
    for (int row = 0; row < count; ++row) rows[row].push_back(column[row]);
  }
  return rows;
}

}  // namespace texflow::test
