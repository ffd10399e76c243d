#include "apps/bench/measure/opencl.hpp"

#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>

#include "runtime/core/errors.hpp"

namespace texflow::bench::opencl {
namespace {

void check(cl_int status, std::string_view call) {
  if (status != CL_SUCCESS) fail(ErrorKind::device, "{} failed with OpenCL error {}", call, status);
}

template <class Handle>
Handle queue_property(const Stream& stream, cl_command_queue_info property) {
  Handle handle = nullptr;
  check(
      clGetCommandQueueInfo(static_cast<cl_command_queue>(stream.handle()), property, sizeof(void*), &handle, nullptr),
      "clGetCommandQueueInfo");
  return handle;
}

}  // namespace

void share_loader_with_opencv() {
  Dl_info loader{};
  if (dladdr(dlsym(RTLD_DEFAULT, "clGetPlatformIDs"), &loader) == 0) return;
  setenv("OPENCV_OPENCL_RUNTIME", loader.dli_fname, 0);
}

void start_driver() {
  cl_uint count = 0;
  check(clGetPlatformIDs(0, nullptr, &count), "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  for (cl_platform_id platform : platforms) clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
}

CopyKernel copy_kernel(const Stream& stream) {
  const char* source =
      "kernel void copy(global const uint4* from, global uint4* to) { to[get_global_id(0)] = from[get_global_id(0)]; }";
  cl_int status = CL_SUCCESS;
  const std::unique_ptr<_cl_program, decltype(&clReleaseProgram)> program(
      clCreateProgramWithSource(queue_property<cl_context>(stream, CL_QUEUE_CONTEXT), 1, &source, nullptr, &status),
      clReleaseProgram);
  check(status, "clCreateProgramWithSource");
  check(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
  const std::shared_ptr<_cl_kernel> kernel(clCreateKernel(program.get(), "copy", &status), clReleaseKernel);
  check(status, "clCreateKernel");

  return [kernel, stream](const View& from, const View& to) {
    cl_uint index = 0;
    for (void* buffer : {from.handle(), to.handle()}) {
      check(clSetKernelArg(kernel.get(), index++, sizeof buffer, &buffer), "clSetKernelArg");
    }
    const std::size_t threads = from.pitch() * from.size().height / 16;
    const std::size_t group = 256;
    check(clEnqueueNDRangeKernel(static_cast<cl_command_queue>(stream.handle()), kernel.get(), 1, nullptr, &threads,
                                 threads % group == 0 ? &group : nullptr, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  };
}

int compute_units(const Stream& stream) {
  cl_uint units = 0;
  auto* const device = queue_property<cl_device_id>(stream, CL_QUEUE_DEVICE);
  check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr), "clGetDeviceInfo");
  return static_cast<int>(units);
}

cv::ocl::OpenCLExecutionContext opencv_context(const Stream& stream) {
  auto* const context = queue_property<cl_context>(stream, CL_QUEUE_CONTEXT);
  auto* const device = queue_property<cl_device_id>(stream, CL_QUEUE_DEVICE);
  cl_platform_id platform = nullptr;
  check(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(void*), &platform, nullptr), "clGetDeviceInfo");
  std::array<char, 256> name{};
  check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size() - 1, name.data(), nullptr), "clGetPlatformInfo");
  // OpenCV takes over one reference to each.
  check(clRetainContext(context), "clRetainContext");
  check(clRetainDevice(device), "clRetainDevice");
  return cv::ocl::OpenCLExecutionContext::create(name.data(), platform, context, device);
}

}  // namespace texflow::bench::opencl
