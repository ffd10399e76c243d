// A photo shrunk for the web, with antialiasing.
#include <algorithm>
#include <numbers>
#include <opencv2/core.hpp>

#include "apps/bench/cells/operations.hpp"
#include "apps/bench/measure/contenders.hpp"

namespace texflow::bench {
namespace {

double lanczos3(double x) {
  const double angle = std::numbers::pi * x;
  return x == 0 ? 1 : std::abs(x) < 3 ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle) : 0;
}

/// One pass of Pillow's shrinking, down the columns and in doubles. OpenCV has no such filter to serve as reference.
cv::Mat shrink_height(const cv::Mat& source, int height) {
  const double scale = static_cast<double>(source.rows) / height;
  cv::Mat result(height, source.cols, source.type());
  for (int y = 0; y < height; ++y) {
    const double centre = (y + 0.5) * scale;
    const int end = std::min(source.rows, static_cast<int>(centre + 3 * scale + 0.5));
    cv::Mat sum = cv::Mat::zeros(1, source.cols, CV_64FC(source.channels()));
    double total = 0;
    for (int tap = std::max(0, static_cast<int>(centre - 3 * scale + 0.5)); tap < end; ++tap) {
      const double weight = lanczos3((tap + 0.5 - centre) / scale);
      cv::Mat row;
      source.row(tap).convertTo(row, CV_64F, weight);
      sum += row;
      total += weight;
    }
    sum.convertTo(result.row(y), source.depth(), 1 / total);
  }
  return result;
}

void run_lanczos(const Options& options, Report& report) {
  constexpr Size target{1600, 1067};
  Operation operation = resize(Resize::Method::lanczos, target, Format::u8x3);
  operation.filter = Resize({.size = target});
  operation.opencv = [=](cv::InputArray in, cv::OutputArray out) {
    shrink_height(shrink_height(in.getMat().t(), target.width).t(), target.height).copyTo(out);
  };
  operation.npp_difference =
      "texflow widens the kernel as Pillow does, to 23 taps an axis, and is checked against a model of Pillow. "
      "NPP uses its own kernel. The copy is of the source.";
  run_beside_npp({{.name = "to 1600",
                   .operation = operation,
                   .inputs = {{{6000, 4000}, Format::u8x3}},
                   .floor_copies_source = true}},
                 options, report);
}

const Registration lanczos_suite({"lanczos", "Antialiased Lanczos beside a plain copy of the source", run_lanczos});

}  // namespace
}  // namespace texflow::bench
