// How each backend finds and opens its devices.
#pragma once

#include "runtime/backend/backend.hpp"

namespace texflow::backend {

namespace cuda {
/// Includes those that cannot be used, each with its problem.
std::vector<DeviceInfo> list_devices();
std::shared_ptr<Context> open_device(int index);
std::shared_ptr<Context> adopt(CUctx_st* context);
}  // namespace cuda

namespace opencl {
/// Why no driver can be reached, and the remedy. Empty if the loader is there.
std::string loader_problem();
std::vector<DeviceInfo> list_devices();
std::shared_ptr<Context> open_device(int index);
std::shared_ptr<Context> adopt(_cl_command_queue* queue);
}  // namespace opencl

/// Shares one context among all who ask for the same key while it is in use.
template <class Key>
class SharedContexts {
 public:
  template <class Make>
  std::shared_ptr<Context> get(const Key& key, Make make) {
    const std::lock_guard lock(mutex_);
    std::erase_if(contexts_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Context> context = contexts_[key].lock();
    if (!context) contexts_[key] = context = make();
    return context;
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<Context>> contexts_;
};

}  // namespace texflow::backend
