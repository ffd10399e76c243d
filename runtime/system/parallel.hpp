#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <texflow/devices.hpp>

namespace texflow {

/// Calls `work` for 0 to `count - 1` on all cores, and rethrows the first exception once all have ended.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t most_threads = SIZE_MAX);

}  // namespace texflow
