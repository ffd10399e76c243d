// The CUDA driver, loaded at run time so that programs start without it.
#pragma once

#include <cuda.h>

#include <string>
#include <string_view>

#include "runtime/system/shared_library.hpp"

namespace texflow::backend::cuda {

// clang-format off
#define TEXFLOW_CUDA_FUNCTIONS(X)                                                                                    \
  X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString)                                              \
  X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem)                  \
  X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease)                                                           \
  X(cuCtxGetCurrent) X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuCtxGetDevice)                                        \
  X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost) X(cuPointerGetAttribute) X(cuPointerGetAttributes)   \
  X(cuArray3DCreate) X(cuArray3DGetDescriptor) X(cuArrayDestroy)                                                     \
  X(cuMemcpy2DAsync) X(cuMemcpyAsync) X(cuMemcpyHtoDAsync) X(cuMemcpy3DAsync)                                        \
  X(cuTexObjectCreate) X(cuTexObjectDestroy) X(cuSurfObjectCreate) X(cuSurfObjectDestroy)                            \
  X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuFuncSetAttribute) X(cuLaunchKernelEx)             \
  X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamIsCapturing) X(cuStreamGetCtx)               \
  X(cuStreamBeginCapture) X(cuStreamEndCapture) X(cuThreadExchangeStreamCaptureMode)                                 \
  X(cuGraphInstantiateWithFlags) X(cuGraphLaunch) X(cuGraphDestroy) X(cuGraphExecDestroy)                            \
  X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize)
// clang-format on

struct Driver {
  TEXFLOW_CUDA_FUNCTIONS(TEXFLOW_DECLARE_IMPORT)
  /// CUDA 13's headers name a version of cuEventElapsedTime that older drivers lack.
  Imported<CUresult(float*, CUevent, CUevent)> elapsed_time;

  bool installed = false;
  int version = 0;
  std::string problem;  ///< Why an installed driver cannot be used.
};

/// Loads and starts the driver on first use.
const Driver& driver();

/// `12.4` for 12040.
std::string release_name(int version);

/// Throws, naming what was being done, unless the call succeeded.
void check(CUresult result, std::string_view action);

/// Makes a context current for a scope, and leaves the caller's as it was.
class Current {
 public:
  explicit Current(CUcontext context) noexcept;
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current();

 private:
  bool pushed_ = false;
};

/// For a scope, lets this thread allocate and wait without spoiling a graph that is being captured.
class BesideCapture {
 public:
  explicit BesideCapture(CUcontext context) noexcept : current_(context) { swap_mode(); }
  BesideCapture(const BesideCapture&) = delete;
  BesideCapture& operator=(const BesideCapture&) = delete;
  ~BesideCapture() { swap_mode(); }

 private:
  void swap_mode() noexcept { driver().cuThreadExchangeStreamCaptureMode(&mode_); }
  Current current_;
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace texflow::backend::cuda
