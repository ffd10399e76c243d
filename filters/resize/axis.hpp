// Which source pixels make each output pixel along one axis, and with what weights.
#pragma once

#include <texflow/resize.hpp>

namespace texflow::resize {

struct Axis {
  Resize::Method method = Resize::Method::linear;
  Resize::Like like = Resize::Like::pillow;
  int source = 1;
  int target = 1;
  double step = 1;   ///< Source pixels for each output pixel.
  double start = 0;  ///< Where the part that is resized begins; whole for OpenCV, which reads nothing outside it.
  int length = 1;    ///< Of that part, for OpenCV.
  bool area_grows = false;  ///< OpenCV's `area` becomes a two-tap filter on both axes if either grows.
  /// OpenCV's `area` leaves out a pixel of which a thousandth or less is covered. Float results do the same.
  bool drops_slivers = false;
  int taps = 0;  ///< `longest_window()`, once a stage has asked for it.

  struct Window {
    int first = 0;
    int count = 1;
  };
  /// Inside the source: taps beyond an edge are dropped or folded onto it.
  [[nodiscard]] Window window(int index) const;
  /// For that window.
  void weights(int index, std::vector<double>& result) const;
  /// It may have to look at every window.
  [[nodiscard]] int longest_window() const;
  /// No window is longer than this.
  [[nodiscard]] int window_bound() const;
  /// The start of a window padded to `padded_taps`, which the source must have.
  [[nodiscard]] int first(int index, int padded_taps) const {
    return std::min(window(index).first, source - padded_taps);
  }
  /// The most source pixels that a group of `outputs` reads, where groups start at multiples of that.
  [[nodiscard]] int longest_reach(int outputs, int padded_taps) const;

  /// The source pixel of each output pixel, for `nearest`.
  [[nodiscard]] std::vector<int> nearest() const;
  [[nodiscard]] bool is_identity() const { return source == target && step == 1 && start == 0; }
};

}  // namespace texflow::resize
