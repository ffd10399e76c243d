#include "apps/bench/measure/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "runtime/core/numbers.hpp"

namespace texflow::bench {
namespace {

constexpr std::array opencv_depths{CV_8U, CV_16U, CV_16S, CV_16F, CV_32F, -1, CV_32S};  // In the order of `Depth`.

int opencv_type(Format format) {
  return CV_MAKETYPE(opencv_depths.at(static_cast<std::size_t>(depth_of(format))), channels_of(format));
}

cv::Mat draw_picture(Size size, Format format) {
  constexpr int shape_size = 24;
  constexpr int grain_levels = 33;
  const int type = CV_8UC(channels_of(format));
  cv::RNG random(1);
  cv::Mat shapes(size.height / shape_size + 2, size.width / shape_size + 2, type);
  random.fill(shapes, cv::RNG::UNIFORM, 0, 256 - grain_levels);
  cv::Mat picture;
  cv::resize(shapes, picture, {size.width, size.height}, 0, 0, cv::INTER_CUBIC);
  cv::Mat grain(picture.size(), type);
  random.fill(grain, cv::RNG::UNIFORM, 0, grain_levels);
  picture += grain;
  picture.convertTo(picture, opencv_type(format), level(format));
  return picture;
}

/// One channel, in a depth that OpenCV can do arithmetic on.
cv::Mat samples_of(const cv::Mat& pixels) {
  cv::Mat samples = pixels.reshape(1);
  if (samples.depth() == CV_16F) samples.convertTo(samples, CV_32F);
  return samples;
}

}  // namespace

double level(Format format) { return full_scale(depth_of(format)) / 255; }

View view_of(const cv::Mat& pixels) {
  const auto depth = static_cast<Depth>(std::ranges::find(opencv_depths, pixels.depth()) - opencv_depths.begin());
  return View::host(pixels.data, {pixels.cols, pixels.rows}, make_format(depth, pixels.channels()), pixels.step);
}

cv::Mat make_mat(Size size, Format format) { return {cv::Size(size.width, size.height), opencv_type(format)}; }

cv::Mat test_picture(Size size, Format format) {
  static std::mutex mutex;
  static std::map<std::tuple<int, int, Format>, std::shared_future<cv::Mat>> pictures;
  std::unique_lock lock(mutex);
  auto& picture = pictures[{size.width, size.height, format}];
  if (!picture.valid()) picture = std::async(std::launch::deferred, draw_picture, size, format);
  const auto mine = picture;
  lock.unlock();
  return mine.get();
}

cv::Mat as_value(const cv::Mat& numbers) {
  cv::Mat rest = numbers.clone();
  cv::Mat value;
  for (int row = 0; row < 3; ++row) {
    cv::Mat part;
    rest.convertTo(part, CV_32F);
    cv::subtract(rest, part, rest, cv::noArray(), CV_64F);
    value.push_back(part);
  }
  return value;
}

Tolerance peer_tolerance(const cv::Mat& expected, bool same_work) {
  // In 255ths of the result's range. An image that was not filtered, or not written, is off by far more.
  const double levels = same_work ? 2 : 12;
  double low = 0;
  double high = 255;
  if (expected.depth() != CV_8U) cv::minMaxLoc(samples_of(expected), &low, &high);
  return {.mean = levels * (high - low) / 255};
}

void check_pixels(const cv::Mat& actual, const cv::Mat& expected, Tolerance tolerance, Measurement& measurement) {
  if (actual.size() != expected.size() || actual.type() != expected.type()) {
    measurement.error = "the result's size or format is not the reference's";
    return;
  }
  cv::Mat difference;
  cv::absdiff(samples_of(actual), samples_of(expected), difference);
  const double mean = cv::mean(difference)[0];
  if (!std::isfinite(mean)) {
    measurement.error = "some samples are not finite";
    return;
  }
  const double max = cv::norm(difference, cv::NORM_INF);
  const double share = max <= 1 ? 0 : cv::countNonZero(difference > 1) / static_cast<double>(difference.total());
  measurement.max_difference = max;
  measurement.mean_difference = mean;
  if (max <= tolerance.max && mean <= tolerance.mean && share <= tolerance.share_above_one) return;
  cv::Point worst;
  cv::minMaxLoc(difference, nullptr, nullptr, nullptr, &worst);
  measurement.error =
      fmt::format("off by {:.3g} at ({}, {}), by {:.3g} on average, and by over 1 in {:.2g}% of samples", max,
                  worst.x / actual.channels(), worst.y, mean, 100 * share);
}

}  // namespace texflow::bench
