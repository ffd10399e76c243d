#include "runtime/backend/cuda/compiler.hpp"

#include <nvrtc.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "runtime/backend/cuda/symbols.hpp"
#include "runtime/core/cuda_folders.hpp"
#include "runtime/core/report.hpp"

namespace texflow::backend::cuda {
namespace {

// clang-format off
#define TEXFLOW_NVRTC_FUNCTIONS(X)                                                                       \
  X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs)          \
  X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram)                                    \
  X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN)
// clang-format on

struct Nvrtc {
#define TEXFLOW_DECLARE(name) decltype(&::name) name = nullptr;
  TEXFLOW_NVRTC_FUNCTIONS(TEXFLOW_DECLARE)
#undef TEXFLOW_DECLARE
  int version = 0;
  std::vector<int> architectures;  ///< Ascending.
};

void* open_nvrtc_library() {
  for (const auto& folder : cuda_library_folders(TEXFLOW_CUDA_LIBRARY_DIR)) {
    for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"}) {
      if (void* library = dlopen((folder + name).c_str(), RTLD_LAZY | RTLD_LOCAL)) return library;
    }
  }
  return nullptr;
}

/// NVRTC looks for its built-ins on the system's path alone, but takes them if they are already loaded.
void preload_builtins(const Nvrtc& api, int major, int minor) {
  Dl_info found{};
  if (dladdr(reinterpret_cast<void*>(api.nvrtcVersion), &found) == 0) return;
  const std::string path = found.dli_fname;
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  dlopen(fmt::format("{}libnvrtc-builtins.so.{}.{}", folder, major, minor).c_str(), RTLD_LAZY | RTLD_LOCAL);
}

Nvrtc load_nvrtc() {
  Nvrtc api;
  void* library = open_nvrtc_library();
  if (library == nullptr) return api;
  std::string missing;
#define TEXFLOW_FIND(name) find_symbol(library, TEXFLOW_SYMBOL_NAME(name), api.name, missing);
  TEXFLOW_NVRTC_FUNCTIONS(TEXFLOW_FIND)
#undef TEXFLOW_FIND
  if (!missing.empty()) return api;

  int major = 0;
  int minor = 0;
  int count = 0;
  api.nvrtcVersion(&major, &minor);
  api.nvrtcGetNumSupportedArchs(&count);
  api.architectures.resize(count);
  api.nvrtcGetSupportedArchs(api.architectures.data());
  api.version = major * 1000 + minor * 10;
  preload_builtins(api, major, minor);
  return api;
}

const Nvrtc& nvrtc() {
  static const auto* api = new Nvrtc(load_nvrtc());
  return *api;
}

/// A cubin runs on later cards of its own major version. 0 if there is no such target.
int target_for(int compute_capability) {
  int target = 0;
  for (const int known : nvrtc().architectures) {
    if (known <= compute_capability && known / 10 == compute_capability / 10) target = known;
  }
  return target;
}

void check_nvrtc(nvrtcResult result, const std::string& name) {
  if (result != NVRTC_SUCCESS) {
    fail(result == NVRTC_ERROR_OUT_OF_MEMORY ? ErrorKind::out_of_memory : ErrorKind::compilation,
         "NVRTC could not build {}: {}", name, nvrtc().nvrtcGetErrorString(result));
  }
}

}  // namespace

int compiler_version() { return nvrtc().version; }

std::string compiler_problem(int compute_capability) {
  if (compiler_version() == 0) {
    return "NVRTC (libnvrtc.so) was not found; install the CUDA Toolkit, or set CUDA_PATH to where it is";
  }
  if (target_for(compute_capability) != 0) return {};
  return fmt::format("NVRTC {}.{} cannot build for sm_{}; install {} CUDA Toolkit", compiler_version() / 1000,
                     compiler_version() % 1000 / 10, compute_capability,
                     compute_capability < nvrtc().architectures.front() ? "an older" : "a newer");
}

std::string compile_cubin(const std::string& name, const std::string& source, int compute_capability, bool optimised) {
  if (const auto problem = compiler_problem(compute_capability); !problem.empty()) {
    fail(ErrorKind::unsupported, "{}", problem);
  }
  const Nvrtc& api = nvrtc();
  nvrtcProgram program = nullptr;
  check_nvrtc(api.nvrtcCreateProgram(&program, source.c_str(), name.c_str(), 0, nullptr, nullptr), name);
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(&program, api.nvrtcDestroyProgram);

  // Kernels say `fma` where they mean it, so that fusing stages never changes their rounding.
  const std::string architecture = fmt::format("--gpu-architecture=sm_{}", target_for(compute_capability));
  std::vector options{architecture.c_str(), "--std=c++17", "--fmad=false", "--disable-warnings"};
  if (!optimised && compiler_version() >= 13000) options.push_back("--Ofast-compile=max");
  std::size_t size = 0;
  if (const auto result = api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
      result != NVRTC_SUCCESS) {
    if (result == NVRTC_ERROR_OUT_OF_MEMORY) check_nvrtc(result, name);  // The source may be sound.
    check_nvrtc(api.nvrtcGetProgramLogSize(program, &size), name);
    std::string text(size, '\0');
    check_nvrtc(api.nvrtcGetProgramLog(program, text.data()), name);
    fail(ErrorKind::compilation, "{} did not compile ({}):\n{}", name, api.nvrtcGetErrorString(result), text.c_str());
  }
  check_nvrtc(api.nvrtcGetCUBINSize(program, &size), name);
  std::string cubin(size, '\0');
  check_nvrtc(api.nvrtcGetCUBIN(program, cubin.data()), name);
  return cubin;
}

}  // namespace texflow::backend::cuda
