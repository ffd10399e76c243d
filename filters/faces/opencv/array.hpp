// OpenCV's three kinds of array as views, and where each kind is filtered.
#pragma once

#include <opencv2/core/cuda.hpp>
#include <optional>
#include <texflow/device.hpp>

#include "filters/faces/calls/call.hpp"

namespace texflow::ocv {

/// The device and the stream that a call's arrays ask for. With host arrays alone, they ask for neither.
class Site {
 public:
  /// Throws if the array cannot be used together with the earlier ones.
  void include(cv::InputArray array);

  [[nodiscard]] Device device() const;
  [[nodiscard]] std::optional<Stream> stream() const;
  /// OpenCV's queue, if a UMat is on a device.
  [[nodiscard]] _cl_command_queue* queue() const { return queue_; }

  friend bool operator==(const Site&, const Site&) = default;

 private:
  _cl_command_queue* queue_ = nullptr;
  int cuda_device_ = -1;
};

/// What a ROI's parent has within reach of it.
Margin parent_margin(cv::InputArray array, Margin reach);

/// A Mat, a UMat or a GpuMat. It shares the pixels, so they stay when the caller's array is allocated anew.
class Array {
 public:
  /// The view is of the array's carrier. Its margin is what a ROI's parent has within reach.
  Array(cv::InputArray array, cv::AccessFlag access, Margin reach = {});
  /// Allocates the array, unless it has this type and its carrier this size.
  static Array output(cv::OutputArray array, Size carried, calls::ArrayType type);

  [[nodiscard]] const View& view() const { return *view_; }
  /// Empty unless the pixels are in an OpenCL buffer.
  [[nodiscard]] const cv::UMat& umat() const { return umat_; }
  /// Whether this and `other`, with their margins, may share memory on a device.
  [[nodiscard]] bool may_overlap(const Array& other) const;

 private:
  cv::Mat mat_;
  cv::UMat umat_;
  std::shared_ptr<cv::cuda::GpuMat> gpu_mat_;
  std::optional<View> view_;
};

}  // namespace texflow::ocv
