#include "filters/families/resize/axis.hpp"

#include <algorithm>
#include <numeric>

namespace texflow::resize {

int Axis::end(int index) const {
  const Window own = window(std::min(index, target - 1));
  return own.first + own.count;
}

void Axis::weights(int index, std::vector<double>& result) const {
  const Window own = window(index);
  result.clear();
  for (int tap = 0; tap < own.count; ++tap) result.push_back(raw_weight(this, index, own, own.first + tap));
  const double sum = std::accumulate(result.begin(), result.end(), 0.0);
  for (double& weight : result) weight = share_of(this, weight, sum);
}

int Axis::longest_window() const {
  const int bound = window_bound(this);
  int longest = 1;
  for (int index = 0; index < target && longest < bound; ++index) longest = std::max(longest, window(index).count);
  return longest;
}

int Axis::longest_reach(int outputs, int padded_taps) const {
  int longest = 0;
  for (int index = 0; index < target; index += outputs) {
    const int last = std::min(index + outputs, target) - 1;
    longest = std::max(longest, first(last, padded_taps) + padded_taps - first(index, padded_taps));
  }
  return longest;
}

}  // namespace texflow::resize
