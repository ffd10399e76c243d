// OpenCV's types and flags, in texflow's terms. Each conversion throws if texflow has no such thing.
#pragma once

#include <opencv2/core.hpp>
#include <texflow/parameter.hpp>
#include <texflow/types.hpp>

namespace texflow::ocv {

/// Of the OpenCV that this is built against: 406 for 4.6.
inline constexpr int opencv_version = CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR;

inline Size size_of(cv::Size size) { return {size.width, size.height}; }
int type_of(Format format);
/// A negative `ddepth` keeps the source's.
Depth result_depth(int ddepth, cv::InputArray src);

/// Ignores `BORDER_ISOLATED`.
Border border_of(int border_type);
/// One for each channel of `src`.
Numbers channel_values(const cv::Scalar& scalar, cv::InputArray src);

/// A small one-channel matrix of any depth, such as a kernel. `what` names it.
cv::Mat_<double> numbers_in(cv::InputArray matrix, std::string_view what);
std::vector<std::vector<double>> rows_of(const cv::Mat_<double>& matrix);

}  // namespace texflow::ocv
