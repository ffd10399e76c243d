#include "runtime/io/meaning/mapping.hpp"

#include <algorithm>

namespace texflow::io {
namespace {

bool is_nought(double value) { return std::abs(value) < 1e-9; }

}  // namespace

Mapping scaling(Size from, Size to) {
  return {static_cast<double>(to.width) / from.width, 0, 0, 0, static_cast<double>(to.height) / from.height, 0};
}

Mapping chained(const Mapping& first, const Mapping& second) {
  Mapping both{};
  for (const int row : {0, 3}) {
    for (const int column : {0, 1, 2})
      both[row + column] = second[row] * first[column] + second[row + 1] * first[3 + column];
    both[row + 2] += second[row + 2];
  }
  return both;
}

Mapping inverse_of(const Mapping& mapping) {
  const auto [a, b, c, d, e, f] = mapping;
  const double area = a * e - b * d;
  return {e / area, -b / area, (b * f - c * e) / area, -d / area, a / area, (c * d - a * f) / area};
}

Mapping turning_upright(Size stored, int orientation) {
  const double width = stored.width;
  const double height = stored.height;
  switch (orientation) {
    case 2: return {-1, 0, width, 0, 1, 0};
    case 3: return {-1, 0, width, 0, -1, height};
    case 4: return {1, 0, 0, 0, -1, height};
    case 5: return {0, 1, 0, 1, 0, 0};
    case 6: return {0, -1, height, 1, 0, 0};
    case 7: return {0, -1, height, -1, 0, width};
    case 8: return {0, 1, 0, -1, 0, width};
    default: return unmoved;
  }
}

bool Movement::is(const Mapping& other) const {
  return mapping && std::ranges::equal(*mapping, other, [](double a, double b) { return is_nought(a - b); });
}

bool Movement::is_upright() const {
  return mapping && is_nought((*mapping)[1]) && is_nought((*mapping)[3]) && (*mapping)[0] > 0 && (*mapping)[4] > 0;
}

std::array<double, 2> Movement::point(double x, double y) const {
  const Mapping& m = *mapping;
  return {m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]};
}

std::array<double, 2> Movement::relative_point(double x, double y) const {
  const auto [new_x, new_y] = point(x * from.width, y * from.height);
  return {new_x / to.width, new_y / to.height};
}

std::optional<Bounds> Movement::relative_area(const Bounds& area) const {
  Bounds cover{INFINITY, INFINITY, -INFINITY, -INFINITY};
  for (const int corner : {0, 1, 2, 3}) {
    const auto [x, y] = relative_point(area[corner & 2], area[1 + 2 * (corner & 1)]);
    cover = {std::min(cover[0], x), std::min(cover[1], y), std::max(cover[2], x), std::max(cover[3], y)};
  }
  if (!(cover[2] > 0 && cover[3] > 0 && cover[0] < 1 && cover[1] < 1)) return std::nullopt;
  for (double& side : cover) side = std::clamp(side, 0.0, 1.0);
  return cover;
}

std::optional<std::array<double, 2>> Movement::density(double x, double y) const {
  if (!mapping) return std::nullopt;
  // A step across and a step down in the new picture, as lengths. They must still be at right angles.
  const Mapping back = inverse_of(*mapping);
  const std::array across{back[0] / x, back[3] / y};
  const std::array down{back[1] / x, back[4] / y};
  const std::array lengths{std::hypot(across[0], across[1]), std::hypot(down[0], down[1])};
  const double cosine = (across[0] * down[0] + across[1] * down[1]) / (lengths[0] * lengths[1]);
  if (!(std::abs(cosine) < 1e-4)) return std::nullopt;
  return std::array{1 / lengths[0], 1 / lengths[1]};
}

}  // namespace texflow::io
