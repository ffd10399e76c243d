// The driver's functions, found at run time, so that the tests start on a machine without it.
#pragma once

#include "runtime/backend/cuda/driver.hpp"

namespace texflow::test {

template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  void* function = dlsym(library, name);
  backend::cuda::check(function == nullptr ? CUDA_ERROR_NOT_FOUND : reinterpret_cast<Function*>(function)(arguments...),
                       name);
}

/// Throws unless the call succeeds.
#define CUDA_CALL(name, ...) ::texflow::test::call_driver<decltype(name)>(TEXFLOW_SYMBOL_NAME(name), __VA_ARGS__)

/// Leaves the current context as it is.
inline CUcontext create_context(int ordinal) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  CUDA_CALL(cuDeviceGet, &device, ordinal);
  // The headers' cuCtxCreate changes its arguments from version to version.
  call_driver<CUresult(CUcontext*, unsigned, CUdevice)>("cuCtxCreate_v2", &context, 0U, device);
  CUDA_CALL(cuCtxPopCurrent, &context);
  return context;
}

inline int ordinal_of(const std::string& id) { return std::stoi(id.substr(id.find(':') + 1)); }

}  // namespace texflow::test
