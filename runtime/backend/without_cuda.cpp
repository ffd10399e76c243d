// Stands in for the CUDA backend in a build without the CUDA Toolkit.
#include "runtime/backend/discovery.hpp"
#include "runtime/core/errors.hpp"

#if !TEXFLOW_HAS_CUDA
#include <unistd.h>

namespace texflow::backend::cuda {
namespace {
constexpr const char* not_built = "texflow was built without CUDA; install the CUDA Toolkit and build it again";
}

std::vector<DeviceInfo> list_devices() {
  if (access("/dev/nvidiactl", F_OK) != 0) return {};
  return {
      {.id = "cuda:0", .name = "NVIDIA GPU", .api = Api::cuda, .kind = DeviceKind::discrete_gpu, .problem = not_built}};
}

std::shared_ptr<Context> open_device(int /*index*/) { throw Error(ErrorKind::unsupported, not_built); }
std::shared_ptr<Context> adopt(CUctx_st* /*context*/) { throw Error(ErrorKind::unsupported, not_built); }

}  // namespace texflow::backend::cuda
#endif
