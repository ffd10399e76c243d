// For programs that keep several threads or several devices busy.
#pragma once

#include <texflow/device.hpp>

namespace texflow {

/// The cores that this process may use, by its affinity and its container's quota.
TEXFLOW_API std::size_t usable_cores();

/// Like `Device::create_stream`, but on CUDA it keeps no order with the default stream, and so never waits for what
/// other threads and libraries do there.
TEXFLOW_API Stream independent_stream(const Device& device);

/// Of these, such as `Device::list()`, every GPU that can be used. A card that both CUDA and OpenCL list counts once,
/// as CUDA's. If there is no GPU, it is every other device that can be used.
TEXFLOW_API std::vector<DeviceInfo> all_gpus(const std::vector<DeviceInfo>& listed);

}  // namespace texflow
