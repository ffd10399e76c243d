#include "runtime/backend/cuda/compiler.hpp"
#include "runtime/backend/cuda/context.hpp"
#include "runtime/backend/discovery.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::backend::cuda {
namespace {

Abilities query_device(CUdevice device) {
  const auto attribute = [device](CUdevice_attribute name) {
    int value = 0;
    check(driver().cuDeviceGetAttribute(&value, name, device), "query the device");
    return value;
  };
  std::array<char, 256> name{};
  std::size_t memory = 0;
  check(driver().cuDeviceGetName(name.data(), name.size(), device), "query the device");
  check(driver().cuDeviceTotalMem(&memory, device), "query the device");

  Abilities able;
  able.compute_capability = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                            attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  able.info = {
      .id = fmt::format("cuda:{}", device),
      .name = name.data(),
      .driver = "CUDA " + release_name(driver().version),
      .api = Api::cuda,
      .kind = attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0 ? DeviceKind::integrated_gpu : DeviceKind::discrete_gpu,
      .memory_bytes = memory,
      .problem = compiler_problem(able.compute_capability)};
  able.compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  able.max_group_threads = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  able.max_shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  able.max_argument_bytes = 4096;
  able.max_allocation = memory;
  able.cache_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);

  // CUDA has no query by format: every device takes 1, 2 or 4 channels of every depth.
  able.texel_formats[index_of(Storage::array)].set();
  able.texel_formats[index_of(Storage::pitch)].set();
  able.max_tiled = {std::min(attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH),
                             attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH)),
                    std::min(attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT),
                             attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT))};
  able.max_pitch_texture = {attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH),
                            attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT)};
  able.max_texture_pitch = attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH);
  able.texture_base_alignment = attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT);
  able.texture_pitch_alignment = attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT);
  able.list_storages();
  return able;
}

void require_driver() {
  if (!driver().installed) fail(ErrorKind::device, "there is no NVIDIA GPU with a driver; install NVIDIA's driver");
  if (!driver().problem.empty()) fail(ErrorKind::device, "{}", driver().problem);
}

std::shared_ptr<Context> make_context(CUdevice device, CUcontext borrowed) {
  Abilities able = query_device(device);
  if (!able.info.problem.empty()) fail(ErrorKind::device, "{} cannot be used: {}", able.info.id, able.info.problem);
  return std::make_shared<CudaContext>(std::move(able), device, borrowed);
}

CUdevice device_at(int index) {
  CUdevice device = 0;
  check(driver().cuDeviceGet(&device, index), fmt::format("find device {}", index));
  return device;
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  if (!driver().installed) return {};
  if (!driver().problem.empty()) {
    return {{.id = "cuda:0",
             .name = "NVIDIA GPU",
             .api = Api::cuda,
             .kind = DeviceKind::discrete_gpu,
             .problem = driver().problem}};
  }
  int count = 0;
  check(driver().cuDeviceGetCount(&count), "count the devices");
  std::vector<DeviceInfo> devices(count);
  for (int index = 0; index < count; ++index) {
    const Abilities able = query_device(device_at(index));
    devices[index] = able.info;
    if (!able.info.problem.empty()) continue;
    log(LogLevel::debug, fmt::format("{} is sm_{}, and gets NVRTC {}", able.info.id, able.compute_capability,
                                     release_name(compiler_version(able.compute_capability))));
  }
  return devices;
}

std::shared_ptr<Context> open_device(int index) {
  require_driver();
  return make_context(device_at(index), nullptr);
}

std::shared_ptr<Context> adopt(CUctx_st* context) {
  require_driver();
  static SharedContexts<CUcontext> adopted;
  return adopted.get(context, [context] {
    const Current current(context);
    CUdevice device = 0;
    check(driver().cuCtxGetDevice(&device), "query the context");
    return make_context(device, context);
  });
}

}  // namespace texflow::backend::cuda
