#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <texflow/device.hpp>

namespace texflow::test {

/// Which backend call is to fail, and what a failing device has seen.
struct PlannedFault {
  std::string call;       ///< Empty for any.
  int calls_before = -1;  ///< Negative when the fault has struck, or none is planned.
  bool lasts = false;     ///< Every later call fails too, as on a device that is lost.

  std::uint64_t memory_bytes = 0;  ///< If given, it claims to have no more.

  std::string struck;                 ///< The first call that failed.
  std::set<void*> using_host_pixels;  ///< The queues with a transfer that has not been waited for.
  int live_objects = 0;               ///< Allocations, texture objects and queues.
  std::mutex mutex;
};

/// A real device whose calls can be made to fail. It starts with no kernel in memory, and its clock is not real.
Device failing_device(const Device& real, std::shared_ptr<PlannedFault> fault = std::make_shared<PlannedFault>());

}  // namespace texflow::test
