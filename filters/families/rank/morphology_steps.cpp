#include "filters/families/rank/morphology_steps.hpp"

#include <algorithm>

namespace texflow::rank {

DoublingSteps doubling_steps(const Element& element, Size size, const kernel::Tile& tile, int skew, int pixel_bytes) {
  DoublingSteps program;
  const int row_bytes = tile.pitch * 4;
  int words = tile.words();
  const auto add_step = [&](int distance) {
    // What has nothing that far ahead is never asked for again.
    words -= distance / 4;
    const int taps = static_cast<int>(program.taps.size());
    program.steps.insert(program.steps.end(), {distance == 0 ? 0 : words, distance, taps, taps});
  };

  // A rectangle's columns are doubled first, which leaves it one run.
  const bool rectangle = is_rectangle(element, size);
  for (int height = 1; rectangle && height < size.height; height *= 2) {
    add_step(std::min(height, size.height - height) * row_bytes);
  }
  const std::span runs = std::span(element).first(rectangle ? 1 : element.size());
  const int longest = std::ranges::max(runs, {}, &Run::length).length;
  for (int stretch = 1; stretch == 1 || stretch < longest; stretch *= 2) {
    add_step(stretch / 2 * pixel_bytes);
    for (const Run& run : runs) {
      if (run.length > 2 * stretch || (run.length <= stretch && stretch > 1)) continue;
      const int start = run.y * row_bytes + skew + run.x * pixel_bytes;
      program.taps.push_back(start);
      if (run.length > 1) program.taps.push_back(start + (run.length - stretch) * pixel_bytes);
    }
    program.steps.back() = static_cast<int>(program.taps.size());
  }
  return program;
}

}  // namespace texflow::rank
