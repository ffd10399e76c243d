#include "tests/guest/application.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

/// They last for the whole run, and so do their kernels.
const std::vector<std::unique_ptr<Application>>& applications() {
  static const auto& all = *[] {
    auto* made = new std::vector<std::unique_ptr<Application>>;
    for (const Device& device : devices()) {
      if (device.info().api == Api::opencl) made->push_back(opencl_application(device));
#if TEXFLOW_HAS_CUDA
      if (device.info().api == Api::cuda) made->push_back(cuda_application(device));
#endif
    }
    return made;
  }();
  return all;
}

}  // namespace

void each_application(const std::function<void(Application&)>& test) {
  for (const auto& application : applications()) {
    INFO(application->device().info().id);
    test(*application);
  }
}

Application* application_with(Api api) {
  for (const auto& application : applications()) {
    if (application->device().info().api == api) return application.get();
  }
  return nullptr;
}

}  // namespace texflow::test
