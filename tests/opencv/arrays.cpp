#include "tests/opencv/arrays.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <opencv2/core/ocl.hpp>

#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"

namespace texflow::test {
namespace {

/// Any type can be moved so, also one that texflow has no format for.
View bytes_of(const cv::Mat& pixels) {
  return View::host(pixels.data, {pixels.cols * static_cast<int>(pixels.elemSize()), pixels.rows}, Format::u8x1,
                    pixels.step);
}

}  // namespace

const std::vector<ArrayKind>& array_kinds() {
  static const std::vector<ArrayKind> kinds = [] {
    if (devices().front().info().kind == DeviceKind::cpu) setenv("OPENCV_OPENCL_DEVICE", ":CPU:", 0);
    // A machine may have several OpenCL loaders, and the one that OpenCV looks for need not see the GPU.
    if (Dl_info loader{}; dladdr(dlsym(RTLD_DEFAULT, "clGetPlatformIDs"), &loader) != 0) {
      setenv("OPENCV_OPENCL_RUNTIME", loader.dli_fname, 0);
    }
    std::vector found{ArrayKind::mat};
    if (cv::ocl::useOpenCL()) found.push_back(ArrayKind::umat);
    if (std::ranges::any_of(devices(), [](const Device& device) { return device.info().api == Api::cuda; })) {
      found.push_back(ArrayKind::gpu_mat);
    }
    return found;
  }();
  return kinds;
}

const char* name_of(ArrayKind kind) { return std::array{"Mat", "UMat", "GpuMat"}.at(static_cast<std::size_t>(kind)); }

AnyArray::AnyArray(ArrayKind kind, const cv::Mat& pixels) {
  if (kind == ArrayKind::mat) {
    matrix_ = pixels.clone();
  } else if (kind == ArrayKind::umat) {
    pixels.copyTo(matrix_.emplace<cv::UMat>());
  } else {
    const Device device = Device::open("cuda:0");
    const View view = cuda_memory_.emplace(device.allocate(bytes_of(pixels).size(), Format::u8x1));
    device.copy(bytes_of(pixels), view);
    matrix_ = cv::cuda::GpuMat(pixels.size(), pixels.type(), view.handle(), view.pitch());
  }
}

AnyArray AnyArray::roi(cv::Rect part) const {
  AnyArray smaller = *this;
  std::visit([&](auto& matrix) { matrix = matrix(part); }, smaller.matrix_);
  return smaller;
}

cv::_InputOutputArray AnyArray::array() {
  return std::visit([](auto& matrix) { return cv::_InputOutputArray(matrix); }, matrix_);
}

cv::Mat AnyArray::pixels() const {
  cv::Mat copy;
  if (const auto* mat = std::get_if<cv::Mat>(&matrix_)) mat->copyTo(copy);
  if (const auto* umat = std::get_if<cv::UMat>(&matrix_)) umat->copyTo(copy);
  if (const auto* gpu_mat = std::get_if<cv::cuda::GpuMat>(&matrix_)) {
    copy.create(gpu_mat->size(), gpu_mat->type());
    const View target = bytes_of(copy);
    Device::open("cuda:0").copy(View::cuda(gpu_mat->data, target.size(), target.format(), gpu_mat->step), target);
  }
  return copy;
}

}  // namespace texflow::test
