#include "filters/faces/calls/arguments.hpp"

#include <algorithm>

#include "runtime/core/limits.hpp"

namespace texflow::calls {

Border border_of(int border_type) {
  constexpr std::array borders{Border::constant, Border::replicate, Border::reflect, Border::wrap, Border::reflect101};
  constexpr int transparent = 5;
  const int code = border_type & ~border_isolated;
  if (code == transparent) fail(ErrorKind::unsupported, "BORDER_TRANSPARENT is not supported");
  require(code >= 0 && code < transparent, "{} is no border type", border_type);
  return borders[code];
}

Margin reach_of(int border_type, double pixels) {
  if ((border_type & border_isolated) != 0 || !(pixels > 0)) return {};
  const auto reach = static_cast<int>(std::min<double>(pixels, limits::side));
  return {reach, reach, reach, reach};
}

// A whole window's width is allowed on each side, since a reflection comes back from the other one. Wrapping reaches
// the parent's far edge.
Margin window_reach(int border_type, double width, double height) {
  return reach_of(border_type, border_of(border_type) == Border::wrap ? limits::side : std::max(width, height));
}

Point anchor_in(Size window, Point anchor) {
  return {anchor.x == -1 ? window.width / 2 : anchor.x, anchor.y == -1 ? window.height / 2 : anchor.y};
}

std::optional<Depth> depth_for(int code) {
  if (code < 0) return std::nullopt;
  return code == cv_64f ? Depth::f32 : depth_of(format_of({code, 1}));
}

Depth float_depth_for(int code, const Given& given) {
  return code == cv_32s ? Depth::f32 : depth_for(code).value_or(depth_of(given.format()));
}

Numbers channel_values(const Scalar& scalar, const Given& given) {
  return std::vector(scalar.begin(), scalar.begin() + channels_of(given.format()));
}

void check_matrix(const Matrix& matrix, std::string_view what) {
  require(!matrix.values.empty() && matrix.type.channels == 1, "{} must be a matrix with one channel", what);
}

std::vector<std::vector<double>> rows_of(const Matrix& matrix) {
  std::vector<std::vector<double>> rows;
  for (auto row = matrix.values.begin(); row != matrix.values.end(); row += matrix.cols) {
    rows.emplace_back(row, row + matrix.cols);
  }
  return rows;
}

}  // namespace texflow::calls
