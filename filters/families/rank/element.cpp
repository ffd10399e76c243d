#include "filters/families/rank/element.hpp"

#include <algorithm>
#include <cmath>

namespace texflow::rank {
namespace {

Run ellipse_row(Size size, int y) {
  const Point centre{size.width / 2, size.height / 2};
  const double squared = 1.0 * centre.y * centre.y;
  const double height = y - centre.y;
  const double share = centre.y == 0 ? 0 : (squared - height * height) * (1 / squared);
  const int reach = static_cast<int>(std::nearbyint(centre.x * std::sqrt(share)));
  return {centre.x - reach, y, std::min(centre.x + reach + 1, size.width) - (centre.x - reach)};
}

}  // namespace

Element shaped_element(Shape shape, Size size, Point anchor) {
  Element element;
  for (int y = 0; y < size.height; ++y) {
    const bool whole = shape == Shape::rect || (shape == Shape::cross && y == anchor.y);
    element.push_back(whole                   ? Run{0, y, size.width}
                      : shape == Shape::cross ? Run{anchor.x, y, 1}
                                              : ellipse_row(size, y));
  }
  return element;
}

Element drawn_element(const std::vector<std::vector<double>>& rows) {
  Element element;
  for (int y = 0; y < std::ssize(rows); ++y) {
    for (int x = 0; x < std::ssize(rows[y]); ++x) {
      if (rows[y][x] == 0) continue;
      if (x == 0 || rows[y][x - 1] == 0) element.push_back({x, y, 0});
      ++element.back().length;
    }
  }
  return element;
}

bool is_rectangle(const Element& element, Size size) {
  return std::ranges::count(element, size.width, &Run::length) == size.height;
}

}  // namespace texflow::rank
