#include "filters/faces/opencv/arguments.hpp"

#include <texflow/opencv.hpp>

#include "runtime/core/errors.hpp"

namespace texflow::ocv {

Format format_of(int type) { return calls::format_of(array_type(type)); }

calls::Matrix plain(cv::InputArray matrix) {
  if (matrix.empty()) return {};
  require(!matrix.isGpuMat(), "only images may be GpuMats");
  require(matrix.dims() <= 2, "a matrix has {} dimensions, not 2", matrix.dims());
  cv::Mat numbers;
  matrix.getMat().convertTo(numbers, CV_64F);
  const auto* first = numbers.ptr<double>();
  return {{first, first + numbers.total() * numbers.channels()}, numbers.rows, numbers.cols, array_type(matrix.type())};
}

bool is_scalar(cv::InputArray operand, cv::InputArray image) {
  if (operand.empty() || operand.isGpuMat() || operand.dims() > 2 || (image.isMatx() && !operand.isMatx()))
    return false;
  const cv::Size size = operand.size();
  if (size == image.size() && operand.channels() == image.channels() && operand.isMatx() == image.isMatx())
    return false;
  const int count = size.area() * operand.channels();
  return std::min(size.width, size.height) == 1 &&
         (count == 1 || count == image.channels() || (size == cv::Size(1, 4) && operand.type() == CV_64F));
}

calls::Matrix plain(const Operand& operand) {
  if (!is_scalar(operand.array, operand.image)) return {};
  std::vector<double> values = plain(operand.array).values;
  if (values.size() > 1) values.resize(operand.image.channels());
  return {values, static_cast<int>(values.size()), 1};
}

}  // namespace texflow::ocv
