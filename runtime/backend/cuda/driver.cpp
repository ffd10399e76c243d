#include "runtime/backend/cuda/driver.hpp"

#include "runtime/core/errors.hpp"

namespace texflow::backend::cuda {
namespace {

std::string describe(const Driver& api, CUresult result) {
  const char* name = "an unknown error";
  const char* text = "no description";
  if (api.cuGetErrorName(result, &name) != CUDA_SUCCESS) return fmt::format("error {}", static_cast<int>(result));
  api.cuGetErrorString(result, &text);
  return fmt::format("{} ({})", text, name);
}

Driver load_driver() {
  Driver api;
  SharedLibrary library("libcuda.so.1");
  if (!library.is_open()) return api;
  api.installed = true;

  TEXFLOW_CUDA_FUNCTIONS(TEXFLOW_FIND_IMPORT)
  library.find("cuEventElapsedTime", api.elapsed_time);
  if (!library.missing().empty()) {
    api.problem = fmt::format("the NVIDIA driver lacks {}; install driver 525 or later", library.missing());
    return api;
  }

  const CUresult started = api.cuInit(0);
  if (started == CUDA_ERROR_NO_DEVICE || started == CUDA_ERROR_STUB_LIBRARY) {
    api.installed = false;
    return api;
  }
  if (started == CUDA_SUCCESS) {
    note_driver_started();
  } else if (started == CUDA_ERROR_NOT_INITIALIZED) {
    // Another library, such as PyTorch, may have started it in the parent.
    api.problem = fmt::format("the NVIDIA driver did not start: {}; if this process was forked, {}",
                              describe(api, started), fork_remedy);
  } else {
    api.problem = fmt::format("the NVIDIA driver did not start: {}; reinstall it or restart", describe(api, started));
  }
  api.cuDriverGetVersion(&api.version);
  return api;
}

}  // namespace

const Driver& driver() {
  static const auto* api = new Driver(load_driver());  // Outlives static objects that hold devices.
  return *api;
}

std::string release_name(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

void check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  refuse_if_forked();
  fail(result == CUDA_ERROR_OUT_OF_MEMORY ? ErrorKind::out_of_memory : ErrorKind::device, "CUDA could not {}: {}",
       action, describe(driver(), result));
}

// If the push fails, the call that follows does too, and is reported.
Current::Current(CUcontext context) noexcept {
  CUcontext current = nullptr;
  driver().cuCtxGetCurrent(&current);
  if (current != context) pushed_ = driver().cuCtxPushCurrent(context) == CUDA_SUCCESS;
}

Current::~Current() {
  CUcontext popped = nullptr;
  if (pushed_) driver().cuCtxPopCurrent(&popped);
}

}  // namespace texflow::backend::cuda
