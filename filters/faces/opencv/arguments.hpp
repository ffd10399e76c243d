// OpenCV's types as those of filters/faces/calls.
#pragma once

#include <opencv2/core.hpp>

#include "filters/faces/calls/functions.hpp"

namespace texflow::ocv {

/// Of the OpenCV that this is built against: 406 for 4.6.
inline constexpr int opencv_version = CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR;

inline calls::ArrayType array_type(int type) { return {CV_MAT_DEPTH(type), CV_MAT_CN(type)}; }

template <class Value>
requires std::is_trivially_copyable_v<Value> Value plain(const Value& value) { return value; }
inline Size plain(const cv::Size& size) { return {size.width, size.height}; }
inline Point plain(const cv::Point& point) { return {point.x, point.y}; }
inline calls::Scalar plain(const cv::Scalar& scalar) { return {scalar[0], scalar[1], scalar[2], scalar[3]}; }
/// Reads a small array of any depth on the host.
calls::Matrix plain(cv::InputArray matrix);

/// Whether OpenCV takes this operand for numbers, and not for an image, beside the other one.
bool is_scalar(cv::InputArray operand, cv::InputArray image);

/// An operand that may be numbers.
struct Operand {
  const cv::_InputArray& array;
  const cv::_InputArray& image;
};
/// One number, or one for each of the image's channels. Empty if it is an image too.
calls::Matrix plain(const Operand& operand);

}  // namespace texflow::ocv
