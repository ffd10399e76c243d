#include "runtime/backend/opencl/api.hpp"

#include <array>

#include "runtime/core/errors.hpp"

namespace texflow::backend::opencl {
namespace {

std::string status_name(cl_int status) {
#define TEXFLOW_NAME(code) \
  if (status == (code)) return #code;
  // clang-format off
  TEXFLOW_NAME(CL_DEVICE_NOT_AVAILABLE) TEXFLOW_NAME(CL_COMPILER_NOT_AVAILABLE)
  TEXFLOW_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE) TEXFLOW_NAME(CL_OUT_OF_RESOURCES) TEXFLOW_NAME(CL_OUT_OF_HOST_MEMORY)
  TEXFLOW_NAME(CL_MEM_COPY_OVERLAP) TEXFLOW_NAME(CL_IMAGE_FORMAT_MISMATCH) TEXFLOW_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED)
  TEXFLOW_NAME(CL_BUILD_PROGRAM_FAILURE) TEXFLOW_NAME(CL_INVALID_VALUE) TEXFLOW_NAME(CL_INVALID_DEVICE)
  TEXFLOW_NAME(CL_INVALID_CONTEXT) TEXFLOW_NAME(CL_INVALID_COMMAND_QUEUE) TEXFLOW_NAME(CL_INVALID_MEM_OBJECT)
  TEXFLOW_NAME(CL_INVALID_IMAGE_SIZE) TEXFLOW_NAME(CL_INVALID_BINARY) TEXFLOW_NAME(CL_INVALID_KERNEL_NAME)
  TEXFLOW_NAME(CL_INVALID_ARG_VALUE) TEXFLOW_NAME(CL_INVALID_ARG_SIZE) TEXFLOW_NAME(CL_INVALID_WORK_GROUP_SIZE)
  TEXFLOW_NAME(CL_INVALID_OPERATION) TEXFLOW_NAME(CL_INVALID_BUFFER_SIZE) TEXFLOW_NAME(CL_INVALID_IMAGE_DESCRIPTOR)
#undef TEXFLOW_NAME
  return fmt::format("error {}", status);
  // clang-format on
}

}  // namespace

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  refuse_if_forked();
  const bool memory =
      status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
  fail(memory ? ErrorKind::out_of_memory : ErrorKind::device, "OpenCL could not {}: {}{}", action,
       memory ? "out of memory, " : "", status_name(status));
}

cl_image_format image_format(Format texel, bool normalized) {
  using Types = std::array<cl_channel_type, 5>;
  constexpr Types integers{CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_SIGNED_INT16, CL_HALF_FLOAT, CL_FLOAT};
  constexpr Types fractions{CL_UNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT16, CL_HALF_FLOAT, CL_FLOAT};
  constexpr std::array<cl_channel_order, 4> orders{CL_R, CL_RG, CL_RGB, CL_RGBA};
  return {orders[channels_of(texel) - 1],
          (normalized ? fractions : integers)[static_cast<std::size_t>(depth_of(texel))]};
}

}  // namespace texflow::backend::opencl
