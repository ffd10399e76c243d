// What the tests of values share. A CPU device compiles slowly, so it gets the first few types of each list.
#pragma once

#include <opencv2/imgproc.hpp>
#include <texflow/opencv.hpp>
#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test::values {

template <class Item>
std::vector<Item> first_or_all(std::size_t few, std::vector<Item> items) {
  cv::ipp::setUseIPP(false);
  if (!is_full_run() && devices().front().info().kind == DeviceKind::cpu) items.resize(few);
  return items;
}

/// More than one group with a ragged edge, whole spans, less than a span, and single rows and columns.
inline const std::vector<Size> sizes{{1031, 67}, {256, 64}, {13, 9}, {1, 1}, {300, 1}, {1, 300}};

/// Blobs of every shape and size: about `share` of the pixels are 255.
inline cv::Mat blobs(Size size, double sigma, double share = 0.5, int seed = 0) {
  cv::Mat field = picture(size, Format::f32x1, Content::noise, seed);
  if (sigma > 0) cv::GaussianBlur(field, field, {}, sigma);
  cv::Mat sorted;
  cv::sort(field.reshape(1, 1), sorted, cv::SORT_ASCENDING);
  return field < sorted.at<float>(static_cast<int>(share * (sorted.cols - 1)));
}

/// Soft shapes with a little noise, in the middle of the range.
inline cv::Mat scene(Size size, Format format, int seed = 0) {
  cv::Mat soft;
  cv::GaussianBlur(picture(size, format, Content::blocks, seed), soft, {}, 1.5);
  return soft * 0.6 + picture(size, format, Content::noise, seed) * 0.06;
}

}  // namespace texflow::test::values
