// One axis of a resize, as the host sees it.
#pragma once

#include <cmath>
#include <vector>

namespace texflow::resize {

using std::ceil, std::fabs, std::floor, std::fmax, std::fmin, std::round, std::sin;
#define FUNCTION inline
#define GLOBAL
#define INTEGERS 0
#include "filters/families/resize/axis_rule.cl"
#undef FUNCTION
#undef GLOBAL
#undef INTEGERS

struct Axis : AxisRule {
  int taps = 0;  ///< `longest_window()`, once a stage has asked for it.

  [[nodiscard]] Window window(int index) const { return window_of(this, index); }
  /// Where that window ends, or the last one for an index beyond it.
  [[nodiscard]] int end(int index) const;
  /// For that window.
  void weights(int index, std::vector<double>& result) const;
  /// It may have to look at every window.
  [[nodiscard]] int longest_window() const;
  [[nodiscard]] int first(int index, int padded_taps) const { return padded_first(this, window(index), padded_taps); }
  /// The most source pixels that a group of `outputs` reads, where groups start at multiples of that.
  [[nodiscard]] int longest_reach(int outputs, int padded_taps) const;
};

}  // namespace texflow::resize
