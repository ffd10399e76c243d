#include "runtime/backend/opencl/driver.hpp"

namespace texflow::backend::opencl {
namespace {

Driver load_driver() {
  Driver api;
  SharedLibrary library = SharedLibrary::opencl();
  TEXFLOW_OPENCL_FUNCTIONS(TEXFLOW_FIND_IMPORT)
  if (!library.missing().empty()) {
    api.problem = "OpenCL's loader, libOpenCL.so.1, " +
                  (library.is_open() ? "lacks " + library.missing() : std::string("was not found")) +
                  "; install the package ocl-icd-libopencl1";
  }
  return api;
}

}  // namespace

const Driver& driver() {
  static const auto* api = new Driver(load_driver());  // Outlives static objects that hold devices.
  return *api;
}

}  // namespace texflow::backend::opencl
