#pragma once

#include <memory>
#include <mutex>
#include <texflow/device.hpp>
#include <vector>

namespace texflow::command {

/// Keeps what holds a GPU's memory from ever being destroyed. Freeing that piece by piece stalls the threads that still
/// work, while the system takes it all back at once.
inline void leave_until_exit(const Device& device, std::shared_ptr<const void> holder) {
  if (device.info().kind == DeviceKind::cpu) return;
  static std::mutex mutex;
  static auto& left = *new std::vector<std::shared_ptr<const void>>;
  const std::lock_guard lock(mutex);
  left.push_back(std::move(holder));
}

}  // namespace texflow::command
