#include <algorithm>
#include <climits>

#include "runtime/backend/discovery.hpp"
#include "runtime/backend/opencl/context.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::backend::opencl {
namespace {

// From cl_nv_device_attribute_query and cl_khr_image2d_from_buffer.
constexpr cl_uint nvidia_major_version = 0x4000;
constexpr cl_uint nvidia_minor_version = 0x4001;
constexpr cl_uint image_pitch_alignment = 0x104A;

/// In the loader's order, which numbers them. Some drivers cannot be enumerated from two threads at once.
const std::vector<cl_device_id>& all_devices() {
  static const auto devices = [] {
    std::vector<cl_device_id> found;
    if (!driver().problem.empty()) return found;
    cl_uint count = 0;
    if (driver().clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return found;
    std::vector<cl_platform_id> platforms(count);
    check(driver().clGetPlatformIDs(count, platforms.data(), nullptr), "list its platforms");
    for (auto* platform : platforms) {
      if (driver().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
      found.resize(found.size() + count);
      check(driver().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, &found[found.size() - count], nullptr),
            "list its devices");
    }
    if (!found.empty()) note_driver_started();
    return found;
  }();
  return devices;
}

template <class Value>
Value ask(cl_device_id device, cl_uint name) {
  return query<Value>(driver().clGetDeviceInfo, device, name);
}

bool has_extension(cl_device_id device, const char* name) {
  return ask<std::string>(device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

DeviceInfo describe_device(cl_device_id device) {
  const auto& devices = all_devices();
  const auto found = std::find(devices.begin(), devices.end(), device);
  DeviceInfo info{.id = found == devices.end() ? "opencl" : fmt::format("opencl:{}", found - devices.begin()),
                  .name = ask<std::string>(device, CL_DEVICE_NAME),
                  .driver = ask<std::string>(device, CL_DRIVER_VERSION),
                  .memory_bytes = ask<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
                  .storages = {Storage::buffer}};
  if ((ask<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0) {
    info.kind = ask<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0 ? DeviceKind::integrated_gpu
                                                                         : DeviceKind::discrete_gpu;
  }
  if (const auto version = ask<std::string>(device, CL_DEVICE_VERSION); version < "OpenCL 1.2") {
    info.problem = fmt::format("it has {} and texflow needs 1.2; update its driver", version);
  } else if (ask<cl_bool>(device, CL_DEVICE_AVAILABLE) == 0 ||
             ask<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == 0) {
    info.problem = "its driver reports no compiler or no access; reinstall the driver";
  } else if (ask<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != 0) {
    info.storages = {Storage::image, Storage::texel, Storage::buffer};
  }
  return info;
}

std::bitset<format_count> supported_texels(cl_context context, cl_mem_object_type type, cl_mem_flags access) {
  std::bitset<format_count> supported;
  cl_uint count = 0;
  if (driver().clGetSupportedImageFormats(context, access, type, 0, nullptr, &count) != CL_SUCCESS || count == 0)
    return supported;
  std::vector<cl_image_format> formats(count);
  check(driver().clGetSupportedImageFormats(context, access, type, count, formats.data(), nullptr),
        "list its image formats");
  for (std::size_t index = 0; index < format_count; ++index) {
    const cl_image_format wanted = image_format(static_cast<Format>(index));
    supported[index] =
        std::any_of(formats.begin(), formats.end(), [&](const auto& format) { return same_format(format, wanted); });
  }
  return supported;
}

void query_images(cl_device_id device, cl_context context, Abilities& able) {
  able.texel_formats[index_of(Storage::image)] = supported_texels(context, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE);
  able.texel_formats[index_of(Storage::texel)] =
      supported_texels(context, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY);
  // PoCL lists one-channel half floats, but reads and writes them wrongly (seen in 3.1).
  if (is_pocl(device)) {
    for (auto& formats : able.texel_formats) formats.reset(static_cast<std::size_t>(Format::f16x1));
  }
  const auto limit = [device](cl_uint name) {
    return static_cast<int>(std::min<std::size_t>(ask<std::size_t>(device, name), INT_MAX));
  };
  able.max_tiled = {limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT)};
  able.max_texels = limit(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
  if (has_extension(device, "cl_khr_image2d_from_buffer")) {
    able.texture_pitch_alignment = ask<cl_uint>(device, image_pitch_alignment);
    able.images_alias_buffers = able.texture_pitch_alignment != 0;
  }
}

std::shared_ptr<Context> make_context(cl_device_id device, Owned<cl_context> context) {
  Abilities able{.info = describe_device(device)};
  if (!able.info.problem.empty()) fail(ErrorKind::device, "{} cannot be used: {}", able.info.id, able.info.problem);
  if (has_extension(device, "cl_nv_device_attribute_query")) {
    able.compute_capability =
        static_cast<int>(ask<cl_uint>(device, nvidia_major_version) * 10 + ask<cl_uint>(device, nvidia_minor_version));
  }
  able.compute_units = static_cast<int>(ask<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
  able.max_group_threads = static_cast<int>(ask<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
  // NVIDIA's driver keeps a few bytes. Others may have only the 32 KiB that a histogram takes.
  able.max_shared_bytes = ask<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE) - (able.compute_capability > 0 ? 64 : 0);
  able.emulates_gpu = able.info.name.starts_with("llvmpipe");
  able.max_argument_bytes = std::min<std::size_t>(ask<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE), 4096);
  able.has_doubles = has_extension(device, "cl_khr_fp64");
  able.max_allocation = ask<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  able.cache_bytes = ask<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  if (ask<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != 0) query_images(device, context.get(), able);
  able.list_storages();
  return std::make_shared<OpenclContext>(std::move(able), device, std::move(context));
}

SharedContexts<std::pair<cl_context, cl_device_id>>& opencl_contexts() {
  static SharedContexts<std::pair<cl_context, cl_device_id>> contexts;
  return contexts;
}

}  // namespace

std::string loader_problem() { return driver().problem; }

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (auto* device : all_devices()) devices.push_back(describe_device(device));
  return devices;
}

std::shared_ptr<Context> open_device(int index) {
  auto* device = all_devices().at(index);
  cl_int status = CL_SUCCESS;
  Owned<cl_context> context(driver().clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status));
  check(status, "open the device");
  return opencl_contexts().get({context.get(), device}, [&] { return make_context(device, std::move(context)); });
}

std::shared_ptr<Context> adopt(_cl_command_queue* queue) {
  if (!driver().problem.empty()) fail(ErrorKind::device, "{}", driver().problem);
  note_driver_started();
  auto* context = query<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  auto* device = query<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  return opencl_contexts().get({context, device}, [&] {
    check(driver().clRetainContext(context), "retain the context");
    return make_context(device, Owned<cl_context>(context));
  });
}

}  // namespace texflow::backend::opencl
