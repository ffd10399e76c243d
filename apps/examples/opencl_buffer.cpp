// Filters an application's own OpenCL buffer, on its own queue, through the texture unit and with no copy.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <iostream>
#include <texflow/texflow.hpp>

namespace tf = texflow;

int main() try {
  // What the application already has. A call that fails leaves a null handle, which texflow refuses.
  cl_platform_id platform = nullptr;
  cl_device_id id = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &id, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, id, 0, nullptr);
  const tf::Size size{640, 480};
  std::vector<std::uint8_t> pixels(std::size_t{640} * 480);
  pixels[640 * 100 + 100] = 160;
  cl_mem frame = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, pixels.size(), pixels.data(), nullptr);
  cl_mem result = clCreateBuffer(context, CL_MEM_READ_WRITE, pixels.size(), nullptr, nullptr);

  const tf::Device device = tf::Device::adopt(queue);
  const tf::Pipeline pipeline =
      tf::compile(tf::Gaussian({.size = {3, 3}}), tf::Format::u8x1, device, {.storage = tf::Storage::texel});
  const tf::View in = tf::View::opencl_buffer(frame, size, tf::Format::u8x1);
  const tf::View out = tf::View::opencl_buffer(result, size, tf::Format::u8x1);
  tf::Runner runner = pipeline.runner(queue);
  runner.run(in, out);

  // The queue keeps the order, so there is nothing to wait for first.
  clEnqueueReadBuffer(queue, result, CL_TRUE, 0, pixels.size(), pixels.data(), 0, nullptr, nullptr);
  const tf::Counters counters = device.counters();
  const std::uint64_t copies = counters.uploads + counters.copies + counters.downloads;
  std::cout << "read as " << to_string(pipeline.explain(in, out).kernels[0].reads[0]) << " on " << device.info().name
            << ", with " << copies << " copies\n";

  clReleaseMemObject(result);
  clReleaseMemObject(frame);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return pixels[640 * 100 + 100] == 40 && copies == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
