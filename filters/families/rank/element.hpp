// Structuring elements, as the runs of pixels in their rows.
#pragma once

#include <texflow/rank.hpp>

namespace texflow::rank {

struct Run {
  int x = 0;
  int y = 0;
  int length = 0;
};

using Element = std::vector<Run>;

/// As `cv::getStructuringElement`. A cross meets at the anchor.
Element shaped_element(Shape shape, Size size, Point anchor);
/// The places that are not 0.
Element drawn_element(const std::vector<std::vector<double>>& rows);

bool is_rectangle(const Element& element, Size size);

}  // namespace texflow::rank
