// What the tests of filters with a sliding window share.
#pragma once

#include <cmath>

#include "runtime/core/numbers.hpp"
#include "tests/support/conformance.hpp"

namespace texflow::test::windows {

/// Several blocks of every kernel with a part left over, and images smaller than any window.
inline constexpr std::array sizes{Size{301, 71}, Size{5, 3}, Size{1, 1}};

/// Different in each channel, and exact at the format's depth.
inline std::vector<double> border_colour(Format format) {
  const double unit = is_float(depth_of(format)) ? 1.0 / 256 : 1;
  return {200 * unit, 10 * unit, 120 * unit, 60 * unit};
}

/// Runs `filter` on the image in double, with room around it for the window, and cuts the image's part from the result.
inline cv::Mat with_border(const cv::Mat& image, Size window, Border border,
                           const std::function<cv::Mat(const cv::Mat&)>& filter) {
  std::vector<double> colour = border_colour(format_of(image));
  colour.resize(image.channels());
  const cv::Mat whole = extended(image, {window.width, window.height, window.width, window.height}, border, colour);
  return filter(whole)(cv::Rect(window.width, window.height, image.cols, image.rows));
}

/// Floats with lone NaNs and infinities far apart, and a patch of NaNs.
inline cv::Mat spoiled_picture(Format format, int patch = 9) {
  cv::Mat image = picture({150, 90}, make_format(Depth::f32, channels_of(format)));
  image.ptr<float>(0)[0] = image.ptr<float>(40, 75)[0] = NAN;
  image.ptr<float>(10, 110)[0] = INFINITY;
  image.ptr<float>(80, 120)[0] = -INFINITY;
  image(cv::Rect(10, 60, patch, patch)).setTo(cv::Scalar::all(NAN));
  image.convertTo(image, cv_type(format));
  return image;
}

}  // namespace texflow::test::windows
