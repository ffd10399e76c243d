// The program that morphology_doubling.cl follows for one element.
#pragma once

#include "filters/families/rank/element.hpp"
#include "runtime/kernel/stage.hpp"

namespace texflow::rank {

struct DoublingSteps {
  /// Four numbers for each step: how many words of the tile take in the word that is a distance ahead, that distance in
  /// bytes, and the first and the end of the taps that follow.
  std::vector<int> steps;
  /// Bytes from a result's place in the tile.
  std::vector<int> taps;
};

/// `skew` is the bytes in a tile before its first window.
DoublingSteps doubling_steps(const Element& element, Size size, const kernel::Tile& tile, int skew, int pixel_bytes);

}  // namespace texflow::rank
