#pragma once

#include <texflow/device.hpp>

#include "apps/bench/measure/clock.hpp"

namespace texflow::bench {

/// A device, and the one stream on which every contender is timed.
struct Rig {
  /// An empty id takes the best device.
  explicit Rig(const std::string& id);

  /// The device's name, id and driver.
  [[nodiscard]] std::string description() const;

  Device device;
  Stream stream;
  Clock clock;
};

/// Queues a copy between two packed buffers of one size, a multiple of 16 bytes.
using CopyKernel = std::function<void(const View& from, const View& to)>;

/// Builds a kernel that copies 16 bytes a thread on the rig's stream.
CopyKernel copy_kernel(const Rig& rig);

}  // namespace texflow::bench
