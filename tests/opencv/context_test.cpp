#include <CL/cl.h>

#include <opencv2/core/ocl.hpp>
#include <texflow/opencv.hpp>

#include "tests/opencv/arrays.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

/// An application's own context on OpenCV's device. OpenCV takes over the reference.
cv::ocl::OpenCLExecutionContext second_context() {
  auto* device = static_cast<cl_device_id>(cv::ocl::Device::getDefault().ptr());
  cl_platform_id platform = nullptr;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  return cv::ocl::OpenCLExecutionContext::create(cv::ocl::PlatformInfo(&platform).name(), platform,
                                                 clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr),
                                                 device);
}

}  // namespace

TEST_CASE("opencv#20486, opencv#9593: texflow follows OpenCV's OpenCL context, and live UMats stay usable") {
  if (std::ranges::count(array_kinds(), ArrayKind::umat) == 0) SKIP_TEST("OpenCV found no OpenCL device");
  const cv::Mat source = picture({64, 40}, Format::u8x4);
  cv::Mat expected;
  cv::GaussianBlur(source, expected, {5, 5}, 1);
  const auto check_blur = [&](const cv::UMat& input) {
    const void* context = cv::ocl::Context::getDefault().ptr();
    cv::UMat result;
    ocv::GaussianBlur(input, result, {5, 5}, 1);
    CHECK(cv::ocl::Context::getDefault().ptr() == context);
    CHECK_SAME(result.getMat(cv::ACCESS_READ), expected);
  };

  cv::UMat live;
  source.copyTo(live);
  const Device first = ocv::device_for(live);
  check_blur(live);
  {
    const cv::ocl::OpenCLExecutionContextScope other(second_context());
    cv::UMat attached;
    source.copyTo(attached);
    CHECK(ocv::device_for(attached) != first);
    check_blur(attached);
    CHECK_REFUSED(ocv::GaussianBlur(live, attached, {5, 5}, 1), "another OpenCL context");
    ocv::clear_cache();
  }
  check_blur(live);
}

}  // namespace texflow::test
