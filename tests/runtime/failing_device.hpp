#pragma once

#include <atomic>
#include <memory>
#include <texflow/device.hpp>

namespace texflow::test {

/// Which backend call is to fail, once.
struct PlannedFault {
  std::string call;
  std::atomic<int> calls_before = -1;  ///< Negative when the fault has struck, or none is planned.
};

/// A real device whose calls can be made to fail. It starts with no kernel in memory.
Device failing_device(const Device& real, std::shared_ptr<PlannedFault> fault = std::make_shared<PlannedFault>());

}  // namespace texflow::test
