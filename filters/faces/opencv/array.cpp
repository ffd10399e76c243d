#include "filters/faces/opencv/array.hpp"

#include <opencv2/core/ocl.hpp>
#include <texflow/opencv.hpp>

#include "filters/faces/opencv/arguments.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"

namespace texflow::ocv {
namespace {

/// `getGpuMat` throws where OpenCV was built without CUDA.
cv::cuda::GpuMat& gpu_mat_in(cv::InputArray array) { return *static_cast<cv::cuda::GpuMat*>(array.getObj()); }

template <class Matrix>
Margin margin_around(const Matrix& matrix, Margin reach) {
  cv::Size whole;
  cv::Point at;
  matrix.locateROI(whole, at);
  return {std::min(at.x, reach.left), std::min(at.y, reach.top),
          std::min(whole.width - at.x - matrix.cols, reach.right),
          std::min(whole.height - at.y - matrix.rows, reach.bottom)};
}

}  // namespace

void Site::include(cv::InputArray array) {
  if (array.isGpuMat()) {
    cuda_device_ = cv::cuda::getCudaEnabledDeviceCount() > 0 ? cv::cuda::getDevice() : 0;
  } else if (array.isUMat() && cv::ocl::useOpenCL()) {
    queue_ = static_cast<_cl_command_queue*>(cv::ocl::Queue::getDefault().ptr());
  }
  require(queue_ == nullptr || cuda_device_ < 0, "a UMat and a GpuMat cannot be in one call");
}

Device Site::device() const {
  if (queue_ != nullptr) return Device::adopt(queue_);
  return cuda_device_ >= 0 ? Device::open(fmt::format("cuda:{}", cuda_device_)) : Device::best();
}

std::optional<Stream> Site::stream() const {
  if (queue_ != nullptr) return queue_;
  if (cuda_device_ >= 0) return static_cast<CUstream_st*>(nullptr);
  return {};
}

Margin parent_margin(cv::InputArray array, Margin reach) {
  if (reach == Margin{} || array.empty() || array.dims() > 2) return {};
  if (array.isGpuMat()) return margin_around(gpu_mat_in(array), reach);
  if (array.isUMat()) return margin_around(array.getUMat(), reach);
  return array.isMat() ? margin_around(array.getMat(), reach) : Margin{};
}

Array::Array(cv::InputArray array, cv::AccessFlag access, Margin reach) {
  require(!array.empty(), "an array is empty");
  require(array.dims() <= 2, "an array has {} dimensions, not 2", array.dims());
  const auto [format, pixels] = calls::carrier_of(array_type(array.type()));
  const Size size{array.size().width * pixels, array.size().height};
  if (array.isGpuMat()) {
    gpu_mat_ = std::make_shared<cv::cuda::GpuMat>(gpu_mat_in(array));
    view_ = View::cuda(gpu_mat_->data, size, format, gpu_mat_->step);
  } else if (array.isUMat() && cv::ocl::useOpenCL() && array.getUMat().u->handle != nullptr) {
    umat_ = array.getUMat();
    require(umat_.u->refcount == 0, "a UMat is still mapped; release the Mat that getMat gave first");
    view_ = View::opencl_buffer(static_cast<_cl_mem*>(umat_.handle(access)), size, format, umat_.step, umat_.offset);
  } else {
    mat_ = array.isUMat() ? array.getUMat().getMat(access) : array.getMat();
    view_ = View::host(mat_.data, size, format, mat_.step);
  }
  const Margin margin = parent_margin(array, reach);
  if (margin == Margin{}) return;
  if (array.depth() == CV_64F) {
    fail(ErrorKind::unsupported, "reading the parent of a CV_64F ROI is not supported; add BORDER_ISOLATED");
  }
  view_ = view_->with_margin(margin);
}

Array Array::output(cv::OutputArray array, Size carried, calls::ArrayType type) {
  require(array.needed(), "an output is cv::noArray()");
  const cv::Size wanted(carried.width / calls::carrier_of(type).pixels, carried.height);
  const int code = CV_MAKETYPE(type.depth, type.channels);
  if (!array.isGpuMat()) {
    array.create(wanted, code);
  } else if (array.size() != wanted || array.type() != code) {
    require(cv::cuda::getCudaEnabledDeviceCount() > 0,
            "this OpenCV has no CUDA to allocate a GpuMat with; pass one that is {}x{} {}", wanted.width, wanted.height,
            cv::typeToString(code));
    array.create(wanted, code);
  }
  return {array, cv::ACCESS_RW};
}

bool Array::may_overlap(const Array& other) const {
  const View first = Internals::outer(view());
  const View second = Internals::outer(other.view());
  if (first.memory() == Memory::host || first.memory() != second.memory()) return false;
  if (first.memory() == Memory::opencl_buffer && first.handle() != second.handle()) {
    // Two UMats that getUMat made of one Mat have a buffer each.
    return umat_.u->originalUMatData != nullptr && umat_.u->originalUMatData == other.umat_.u->originalUMatData;
  }
  return extents_meet(first, second);
}

Device device_for(cv::InputArray array) {
  Site site;
  site.include(array);
  return site.device();
}

Stream stream_for(cv::InputArray array) {
  Site site;
  site.include(array);
  const std::optional<Stream> stream = site.stream();
  return stream ? *stream : site.device().create_stream();
}

View view(cv::InputOutputArray array) {
  if (!array.empty()) format_of(array.type());  // Refuses doubles.
  const View pixels = Array(array, cv::ACCESS_RW).view();
  // Such a UMat was mapped to the host only for as long as the Array lived.
  require(pixels.memory() != Memory::host || !array.isUMat() || array.getUMat().u->handle == nullptr,
          "the UMat is on an OpenCL device, but OpenCV's OpenCL is off");
  return pixels;
}

}  // namespace texflow::ocv
