// Errors, ownership and queries for the OpenCL C API.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <texflow/types.hpp>

#include "runtime/backend/opencl/driver.hpp"

namespace texflow::backend::opencl {

/// Throws, naming what was being done, unless the call succeeded.
void check(cl_int status, std::string_view action);

struct Release {
  void operator()(cl_context handle) const { driver().clReleaseContext(handle); }
  void operator()(cl_command_queue handle) const { driver().clReleaseCommandQueue(handle); }
  void operator()(cl_program handle) const { driver().clReleaseProgram(handle); }
  void operator()(cl_kernel handle) const { driver().clReleaseKernel(handle); }
  void operator()(cl_mem handle) const { driver().clReleaseMemObject(handle); }
  void operator()(cl_event handle) const { driver().clReleaseEvent(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls one of the `clGet...Info` functions.
template <class Value, class Getter, class Object>
Value query(Getter getter, Object object, cl_uint name) {
  Value value{};
  if constexpr (std::is_same_v<Value, std::string>) {
    std::size_t size = 0;
    check(getter(object, name, 0, nullptr, &size), "answer a query");
    value.resize(size);
    check(getter(object, name, size, value.data(), nullptr), "answer a query");
    value.resize(value.find_last_not_of(std::string_view(" \0", 2)) + 1);
  } else {
    check(getter(object, name, sizeof(Value), &value, nullptr),
          "answer a query");  // NOLINT(bugprone-sizeof-expression)
  }
  return value;
}

/// Whether the command is complete, or has failed.
inline bool has_ended(cl_event event) {
  return query<cl_int>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

inline bool is_pocl(cl_device_id device) {
  auto* platform = query<cl_platform_id>(driver().clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  return query<std::string>(driver().clGetPlatformInfo, platform, CL_PLATFORM_NAME) == "Portable Computing Language";
}

/// With `normalized`, integers are seen as fractions.
cl_image_format image_format(Format texel, bool normalized = false);

inline bool same_format(const cl_image_format& a, const cl_image_format& b) {
  return a.image_channel_order == b.image_channel_order && a.image_channel_data_type == b.image_channel_data_type;
}

}  // namespace texflow::backend::opencl
