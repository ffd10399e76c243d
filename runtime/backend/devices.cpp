#include <algorithm>
#include <set>
#include <texflow/devices.hpp>

#include "runtime/backend/backend.hpp"
#include "runtime/core/internals.hpp"

namespace texflow {

Stream independent_stream(const Device& device) {
  const auto queue = Internals::context(device).create_queue(backend::Ordering::independent);
  return Internals::stream(device.info().api, queue->handle(), queue);
}

// NVIDIA's two drivers give a card the same name, so each CUDA device stands for one OpenCL device of its name.
std::vector<DeviceInfo> all_gpus(const std::vector<DeviceInfo>& listed) {
  std::multiset<std::string> under_cuda;
  for (const DeviceInfo& info : listed) {
    if (info.api == Api::cuda && info.problem.empty()) under_cuda.insert(info.name);
  }
  std::vector<DeviceInfo> gpus;
  std::vector<DeviceInfo> others;
  for (const DeviceInfo& info : listed) {
    if (!info.problem.empty() || (info.api != Api::cuda && under_cuda.extract(info.name))) continue;
    (info.kind == DeviceKind::cpu ? others : gpus).push_back(info);
  }
  return gpus.empty() ? others : gpus;
}

}  // namespace texflow
