// The same pixels as a Mat, a UMat or a GpuMat.
#pragma once

#include <opencv2/core/cuda.hpp>
#include <optional>
#include <texflow/device.hpp>
#include <variant>

namespace texflow::test {

enum class ArrayKind { mat, umat, gpu_mat };

/// A GpuMat needs a CUDA device. The first call gives OpenCV an OpenCL device, a CPU if there is no GPU.
const std::vector<ArrayKind>& array_kinds();
const char* name_of(ArrayKind kind);

class AnyArray {
 public:
  /// Copies the pixels. An empty GpuMat is of no use where OpenCV has no CUDA to allocate it with.
  AnyArray(ArrayKind kind, const cv::Mat& pixels);

  /// Shares the pixels.
  [[nodiscard]] AnyArray roi(cv::Rect part) const;
  [[nodiscard]] cv::_InputOutputArray array();
  [[nodiscard]] cv::Mat pixels() const;

 private:
  std::variant<cv::Mat, cv::UMat, cv::cuda::GpuMat> matrix_;
  std::optional<DeviceImage> cuda_memory_;
};

}  // namespace texflow::test
