#include "runtime/backend/cuda/compiler.hpp"

#include <nvrtc.h>

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/backend/cuda/driver.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/system/cuda_libraries.hpp"

namespace texflow::backend::cuda {
namespace {

// clang-format off
#define TEXFLOW_NVRTC_FUNCTIONS(X)                                                                       \
  X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs)          \
  X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram)                                    \
  X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN)
// clang-format on

/// Kernels use Turing's instructions, and `__grid_constant__`.
constexpr int oldest_card = 75;
constexpr int oldest_nvrtc = 11080;

struct Nvrtc {
  TEXFLOW_NVRTC_FUNCTIONS(TEXFLOW_DECLARE_IMPORT)
  int version = 0;
  int target = 0;  ///< The architecture that it builds for.
};

/// A cubin runs on later cards of its own major version. 0 if there is no such target.
int target_for(const Nvrtc& api, int compute_capability) {
  int count = 0;
  api.nvrtcGetNumSupportedArchs(&count);
  std::vector<int> ascending(count);
  api.nvrtcGetSupportedArchs(ascending.data());
  int target = 0;
  for (const int known : ascending) {
    if (known <= compute_capability && known / 10 == compute_capability / 10) target = known;
  }
  return target;
}

/// Gives the `version` of one that is of no use, too.
std::optional<Nvrtc> load_nvrtc(SharedLibrary& library, int compute_capability, int& version) {
  Nvrtc api;
  TEXFLOW_NVRTC_FUNCTIONS(TEXFLOW_FIND_IMPORT)
  if (!library.missing().empty()) return {};
  int major = 0;
  int minor = 0;
  api.nvrtcVersion(&major, &minor);
  version = api.version = major * 1000 + minor * 10;
  api.target = target_for(api, compute_capability);
  if (api.version < oldest_nvrtc || api.target == 0) return {};
  // Some releases look for their built-ins on the system's path alone, but all take them if they are already loaded.
  const SharedLibrary builtins(library.folder_of("nvrtcVersion") /
                               ("libnvrtc-builtins.so." + release_name(api.version)));
  return api;
}

struct Search {
  std::optional<Nvrtc> found;
  std::string problem;
};

Search seek_nvrtc(int compute_capability) {
  if (compute_capability < oldest_card) {
    return {.problem = fmt::format("its compute capability is {}.{}, and on CUDA texflow needs 7.5; use the card "
                                   "through OpenCL, which comes with NVIDIA's driver",
                                   compute_capability / 10, compute_capability % 10)};
  }
  int seen = 0;
  const auto load = [&](SharedLibrary& library) { return load_nvrtc(library, compute_capability, seen); };
  if (auto found = first_cuda_library("nvrtc", driver().version, load)) return {found};
  const std::string remedy = cuda_library_remedy(driver().version);
  if (const auto newer = first_cuda_library("nvrtc", 0, load)) {
    return {.problem = fmt::format("NVRTC {} is newer than the driver, which runs CUDA {}; update the driver, or {}",
                                   release_name(newer->version), release_name(driver().version), remedy)};
  }
  if (seen == 0) return {.problem = "NVRTC (libnvrtc.so) was not found; " + remedy};
  return {.problem = fmt::format("NVRTC {} is too old to build for sm_{}; for a newer one, {}", release_name(seen),
                                 compute_capability, remedy)};
}

/// A search that failed is made again, since a folder may have been added.
Search nvrtc_for(int compute_capability) {
  refuse_if_forked();
  static std::mutex mutex;
  static auto& searches = *new std::map<int, Search>;
  const std::lock_guard lock(mutex);
  Search& search = searches[compute_capability];
  if (!search.found) search = seek_nvrtc(compute_capability);
  return search;
}

}  // namespace

int compiler_version(int compute_capability) { return nvrtc_for(compute_capability).found.value_or(Nvrtc()).version; }

std::string compiler_problem(int compute_capability) { return nvrtc_for(compute_capability).problem; }

std::string compile_cubin(const std::string& name, const std::string& source, int compute_capability, bool optimised) {
  const Search search = nvrtc_for(compute_capability);
  if (!search.found) fail(ErrorKind::unsupported, "{}", search.problem);
  const Nvrtc& api = *search.found;
  const auto check_nvrtc = [&](nvrtcResult result) {
    if (result == NVRTC_SUCCESS) return;
    fail(result == NVRTC_ERROR_OUT_OF_MEMORY ? ErrorKind::out_of_memory : ErrorKind::compilation,
         "NVRTC could not build {}: {}", name, api.nvrtcGetErrorString(result));
  };
  nvrtcProgram program = nullptr;
  check_nvrtc(api.nvrtcCreateProgram(&program, source.c_str(), name.c_str(), 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(&program, api.nvrtcDestroyProgram);

  // Kernels say `fma` where they mean it, so that fusing stages never changes their rounding.
  const std::string architecture = fmt::format("--gpu-architecture=sm_{}", api.target);
  std::vector options{architecture.c_str(), "--std=c++17", "--fmad=false", "--disable-warnings"};
  if (!optimised && api.version >= 13000) options.push_back("--Ofast-compile=max");
  std::size_t size = 0;
  if (const auto result = api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
      result != NVRTC_SUCCESS) {
    if (result == NVRTC_ERROR_OUT_OF_MEMORY) check_nvrtc(result);  // The source may be sound.
    check_nvrtc(api.nvrtcGetProgramLogSize(program, &size));
    std::string text(size, '\0');
    check_nvrtc(api.nvrtcGetProgramLog(program, text.data()));
    fail(ErrorKind::compilation, "{} did not compile ({}):\n{}", name, api.nvrtcGetErrorString(result), text.c_str());
  }
  check_nvrtc(api.nvrtcGetCUBINSize(program, &size));
  std::string cubin(size, '\0');
  check_nvrtc(api.nvrtcGetCUBIN(program, cubin.data()));
  return cubin;
}

}  // namespace texflow::backend::cuda
