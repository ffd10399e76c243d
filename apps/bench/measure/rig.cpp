#include "apps/bench/measure/rig.hpp"

#include <fmt/format.h>

#include "apps/bench/cuda/cuda.hpp"
#include "apps/bench/measure/opencl.hpp"

namespace texflow::bench {

Rig::Rig(const std::string& id)
    : device(id.empty() ? Device::best() : Device::open(id)),
      stream(device.create_stream()),
      clock(wall_clock([device = device, stream = stream] { device.wait(stream); })) {
  if constexpr (cuda::available) {
    if (stream.api() == Api::cuda) clock = cuda::event_clock(device, stream);
  }
}

std::string Rig::description() const {
  const DeviceInfo& info = device.info();
  return fmt::format("{} ({}, driver {})", info.name, info.id, info.driver);
}

CopyKernel copy_kernel(const Rig& rig) {
  if constexpr (cuda::available) {
    if (rig.stream.api() == Api::cuda) return cuda::copy_kernel(rig.stream);
  }
  return opencl::copy_kernel(rig.stream);
}

}  // namespace texflow::bench
