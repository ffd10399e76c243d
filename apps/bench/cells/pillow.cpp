#include "apps/bench/cells/pillow.hpp"

#include <algorithm>
#include <numbers>
#include <opencv2/core.hpp>

#include "apps/bench/cells/operations.hpp"

namespace texflow::bench {
namespace {

double lanczos3(double x) {
  const double angle = std::numbers::pi * x;
  return x == 0 ? 1 : std::abs(x) < 3 ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle) : 0;
}

/// One pass of Pillow's shrinking, down the columns and in doubles.
cv::Mat shrink_height(const cv::Mat& source, int height, Resize::Method method) {
  const bool is_linear = method == Resize::Method::linear;
  const double scale = static_cast<double>(source.rows) / height;
  const double reach = (is_linear ? 1 : 3) * scale;
  cv::Mat result(height, source.cols, source.type());
  for (int y = 0; y < height; ++y) {
    const double centre = (y + 0.5) * scale;
    const int end = std::min(source.rows, static_cast<int>(centre + reach + 0.5));
    cv::Mat sum = cv::Mat::zeros(1, source.cols, CV_64FC(source.channels()));
    double total = 0;
    for (int tap = std::max(0, static_cast<int>(centre - reach + 0.5)); tap < end; ++tap) {
      const double distance = (tap + 0.5 - centre) / scale;
      const double weight = is_linear ? std::max(0.0, 1 - std::abs(distance)) : lanczos3(distance);
      cv::Mat row;
      source.row(tap).convertTo(row, CV_64F, weight);
      sum += row;
      total += weight;
    }
    sum.convertTo(result.row(y), source.depth(), 1 / total);
  }
  return result;
}

}  // namespace

cv::Mat pillow_shrunk(const cv::Mat& source, Size target, Resize::Method method) {
  return shrink_height(shrink_height(source.t(), target.width, method).t(), target.height, method);
}

Operation pillow_resize(Resize::Method method, Size target, Format format) {
  const bool deep = depth_of(format) == Depth::u16;
  Operation operation = resize(method, target, format);
  operation.filter = Resize({.size = target, .method = method});
  operation.opencv = [=](cv::InputArray in, cv::OutputArray out) {
    cv::Mat source;
    in.getMat().convertTo(source, deep ? CV_32F : in.depth());  // Only 8 bits are clamped between the passes.
    pillow_shrunk(source, target, method).convertTo(out, in.depth());
  };
  if (deep) operation.tolerance = {.max = 1};
  operation.npp_routes.clear();  // It has no such filter.
  operation.npp_difference = {};
  operation.cvcuda.kind = "pillow";
  return operation;
}

}  // namespace texflow::bench
