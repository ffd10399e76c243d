#include "filters/opencv/arguments.hpp"

#include <algorithm>
#include <array>
#include <texflow/opencv.hpp>

#include "runtime/core/report.hpp"

namespace texflow::ocv {
namespace {

constexpr int no_depth = -1;
/// In the order of `Depth`.
constexpr std::array opencv_depths{CV_8U, CV_16U, CV_16S, CV_16F, CV_32F, no_depth, CV_32S};

}  // namespace

Format format_of(int type) {
  const auto* depth = std::find(opencv_depths.begin(), opencv_depths.end(), CV_MAT_DEPTH(type));
  if (depth == opencv_depths.end() || CV_MAT_CN(type) > 4) {
    fail(ErrorKind::unsupported,
         "{} is not supported; use 1 to 4 channels of CV_8U, CV_16U, CV_16S, CV_32S, CV_16F or CV_32F",
         cv::typeToString(type));
  }
  return make_format(static_cast<Depth>(depth - opencv_depths.begin()), CV_MAT_CN(type));
}

int type_of(Format format) {
  if (depth_of(format) == Depth::bf16) fail(ErrorKind::unsupported, "OpenCV's arrays cannot hold bf16");
  return CV_MAKETYPE(opencv_depths.at(static_cast<std::size_t>(depth_of(format))), channels_of(format));
}

Depth result_depth(int ddepth, cv::InputArray src) {
  return depth_of(format_of(ddepth < 0 ? src.type() : CV_MAKETYPE(ddepth, src.channels())));
}

Border border_of(int border_type) {
  switch (border_type & ~cv::BORDER_ISOLATED) {
    case cv::BORDER_CONSTANT: return Border::constant;
    case cv::BORDER_REPLICATE: return Border::replicate;
    case cv::BORDER_REFLECT: return Border::reflect;
    case cv::BORDER_WRAP: return Border::wrap;
    case cv::BORDER_REFLECT_101: return Border::reflect101;
    case cv::BORDER_TRANSPARENT: fail(ErrorKind::unsupported, "BORDER_TRANSPARENT is not supported");
    default: fail(ErrorKind::invalid_argument, "{} is no border type", border_type);
  }
}

Numbers channel_values(const cv::Scalar& scalar, cv::InputArray src) {
  return std::vector<double>(scalar.val, scalar.val + channels_of(format_of(src.type())));
}

cv::Mat_<double> numbers_in(cv::InputArray matrix, std::string_view what) {
  require(!matrix.isGpuMat(), "{} must not be a GpuMat", what);
  require(!matrix.empty() && matrix.channels() == 1 && matrix.dims() <= 2, "{} must be a matrix with one channel",
          what);
  cv::Mat numbers;
  matrix.getMat().convertTo(numbers, CV_64F);
  return numbers;
}

std::vector<std::vector<double>> rows_of(const cv::Mat_<double>& matrix) {
  std::vector<std::vector<double>> rows;
  rows.reserve(matrix.rows);
  for (int y = 0; y < matrix.rows; ++y) rows.emplace_back(matrix[y], matrix[y] + matrix.cols);
  return rows;
}

}  // namespace texflow::ocv
