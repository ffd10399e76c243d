// Preloaded, it makes every OpenCL device pose as the GPU that TEXFLOW_MOCK_GPU names, `amd` or `intel`, and holds
// programs to that GPU's limits. The real driver still compiles and runs the kernels, so their pixels can be checked.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <regex>

#include "tests/mocks/mock.hpp"

namespace {

constexpr cl_device_info image_pitch_alignment = 0x104A;

struct Gpu {
  const char* name;
  cl_bool integrated;
  cl_ulong local_bytes;
  std::size_t argument_bytes;
  cl_uint pitch_alignment;  ///< In pixels, of an image over a buffer.
  bool has_doubles;
  std::size_t group_size = 256;
};

Gpu gpu() {
  if (setting("TEXFLOW_MOCK_GPU", "amd") == "intel") return {"Mock Intel GPU", CL_TRUE, 32 << 10, 2048, 4, false};
  return {"Mock AMD GPU", CL_FALSE, 64 << 10, 1024, 256, true};
}

void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(loader, #name))

template <class Value, class Getter, class Object>
Value ask(Getter getter, Object object, cl_uint name) {
  Value value{};
  getter(object, name, sizeof value, &value, nullptr);  // NOLINT(bugprone-sizeof-expression)
  return value;
}

std::string real_extensions(cl_device_id device) {
  return ask<std::array<char, 16384>>(REAL(clGetDeviceInfo), device, CL_DEVICE_EXTENSIONS).data();
}

/// PoCL has no images over buffers. But its buffers lie in host memory, and an image can lie over that.
cl_mem image_over_host_memory(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                              cl_image_desc shape, cl_int* status) {
  auto* device = ask<cl_device_id>(REAL(clGetContextInfo), context, CL_CONTEXT_DEVICES);
  cl_command_queue queue = REAL(clCreateCommandQueue)(context, device, 0, status);
  void* bytes = REAL(clEnqueueMapBuffer)(queue, shape.buffer, CL_TRUE, CL_MAP_READ, 0, 1, 0, nullptr, nullptr, status);
  REAL(clEnqueueUnmapMemObject)(queue, shape.buffer, bytes, 0, nullptr, nullptr);
  REAL(clFinish)(queue);
  REAL(clReleaseCommandQueue)(queue);
  shape.buffer = nullptr;
  return REAL(clCreateImage)(context, flags | CL_MEM_USE_HOST_PTR, format, &shape, bytes, status);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, std::size_t room, void* value, std::size_t* needed) {
  const auto give_bytes = [&](const void* bytes, std::size_t count) {
    if (needed != nullptr) *needed = count;
    if (value != nullptr && room < count) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, bytes, count);
    return CL_SUCCESS;
  };
  const auto give = [&](auto number) { return give_bytes(&number, sizeof number); };
  const auto give_text = [&](const std::string& text) { return give_bytes(text.c_str(), text.size() + 1); };
  switch (name) {
    case CL_DEVICE_NAME: return give_text(gpu().name);
    case CL_DEVICE_TYPE: return give(cl_device_type{CL_DEVICE_TYPE_GPU});
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return give(gpu().integrated);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return give(cl_uint{24});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return give(gpu().group_size);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return give(gpu().argument_bytes);
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return give(std::min(gpu().local_bytes, ask<cl_ulong>(REAL(clGetDeviceInfo), device, name)));
    case image_pitch_alignment: return give(gpu().pitch_alignment);
    case CL_DEVICE_EXTENSIONS: {
      const std::regex lacking(gpu().has_doubles ? "cl_nv_\\w+" : "cl_nv_\\w+|cl_khr_fp64");
      return give_text(std::regex_replace(real_extensions(device), lacking, "") + " cl_khr_image2d_from_buffer");
    }
    default: return REAL(clGetDeviceInfo)(device, name, room, value, needed);
  }
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format, const cl_image_desc* shape,
                     void* host, cl_int* status) {
  if (shape->image_type != CL_MEM_OBJECT_IMAGE2D || shape->buffer == nullptr) {
    return REAL(clCreateImage)(context, flags, format, shape, host, status);
  }
  auto* device = ask<cl_device_id>(REAL(clGetContextInfo), context, CL_CONTEXT_DEVICES);
  cl_mem image = real_extensions(device).find("image2d_from_buffer") == std::string::npos
                     ? image_over_host_memory(context, flags, format, *shape, status)
                     : REAL(clCreateImage)(context, flags, format, shape, host, status);
  if (image == nullptr) return nullptr;
  const auto texel = ask<std::size_t>(REAL(clGetImageInfo), image, CL_IMAGE_ELEMENT_SIZE);
  const auto bytes = ask<std::size_t>(REAL(clGetMemObjectInfo), shape->buffer, CL_MEM_SIZE);
  const std::size_t pitch = shape->image_row_pitch;
  if (pitch % (texel * gpu().pitch_alignment) == 0 && pitch * shape->image_height <= bytes) return image;
  REAL(clReleaseMemObject)(image);
  *status = CL_INVALID_IMAGE_DESCRIPTOR;
  return nullptr;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value) {
  const std::size_t handles = ask<cl_uint>(REAL(clGetKernelInfo), kernel, CL_KERNEL_NUM_ARGS) - 1;
  if (bytes + 8 * handles > gpu().argument_bytes) return CL_INVALID_ARG_SIZE;
  return REAL(clSetKernelArg)(kernel, index, bytes, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                              const std::size_t* global, const std::size_t* local, cl_uint waits,
                              const cl_event* waited, cl_event* done) {
  cl_ulong local_bytes = 0;
  REAL(clGetKernelWorkGroupInfo)(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, nullptr);
  if (local_bytes > gpu().local_bytes) return CL_OUT_OF_RESOURCES;
  if (local != nullptr && local[0] > gpu().group_size) return CL_INVALID_WORK_GROUP_SIZE;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits, waited, done);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
