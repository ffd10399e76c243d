#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <array>

#include "apps/bench/cuda/cuda.hpp"

namespace texflow::bench::cuda {
namespace {

/// A function of the driver, which is not linked so that the program starts without one.
template <class Function>
auto driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  auto* const function = driver ? reinterpret_cast<Function*>(dlsym(driver, name)) : nullptr;
  if (!function) throw std::runtime_error(fmt::format("the CUDA driver has no {}", name));
  return [function, name](auto... arguments) {
    const CUresult status = function(arguments...);
    if (status != CUDA_SUCCESS)
      throw std::runtime_error(fmt::format("{} failed with {}", name, static_cast<int>(status)));
  };
}

std::string compile_for_current_device(const char* source) {
  int device = 0;
  int major = 0;
  int minor = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device), "cudaDeviceGetAttribute");
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device), "cudaDeviceGetAttribute");
  const std::string architecture = fmt::format("-arch=sm_{}{}", major, minor);
  const char* option = architecture.c_str();

  nvrtcProgram program = nullptr;
  std::size_t size = 0;
  nvrtcResult status = nvrtcCreateProgram(&program, source, "copy.cu", 0, nullptr, nullptr);
  if (status == NVRTC_SUCCESS) status = nvrtcCompileProgram(program, 1, &option);
  if (status == NVRTC_SUCCESS) status = nvrtcGetCUBINSize(program, &size);
  std::string cubin(size, '\0');
  if (status == NVRTC_SUCCESS) status = nvrtcGetCUBIN(program, cubin.data());
  nvrtcDestroyProgram(&program);
  if (status != NVRTC_SUCCESS) throw std::runtime_error(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(status)));
  return cubin;
}

}  // namespace

CopyKernel copy_kernel(const Stream& stream) {
  const std::string cubin = compile_for_current_device(R"(
    extern "C" __global__ void copy(const uint4* from, uint4* to, unsigned count) {
      const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < count) to[i] = from[i];
    })");
  CUmodule module = nullptr;  // Lives as long as the context.
  CUfunction kernel = nullptr;
  driver_function<decltype(cuModuleLoadData)>("cuModuleLoadData")(&module, cubin.data());
  driver_function<decltype(cuModuleGetFunction)>("cuModuleGetFunction")(&kernel, module, "copy");
  const auto launch = driver_function<decltype(cuLaunchKernel)>("cuLaunchKernel");

  return [=](const View& from, const View& to) {
    constexpr unsigned block = 256;
    void* source = static_cast<std::byte*>(from.handle()) + from.offset();
    void* target = static_cast<std::byte*>(to.handle()) + to.offset();
    auto count = static_cast<unsigned>(from.pitch() * from.size().height / 16);
    std::array<void*, 3> arguments{&source, &target, &count};
    launch(kernel, (count + block - 1) / block, 1, 1, block, 1, 1, 0, static_cast<CUstream>(stream.handle()),
           arguments.data(), nullptr);
  };
}

}  // namespace texflow::bench::cuda
