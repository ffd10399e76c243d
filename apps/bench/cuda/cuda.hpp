// What the benchmark asks of CUDA directly.
#pragma once

#include "apps/bench/measure/rig.hpp"

namespace texflow::bench::cuda {

constexpr bool available = TEXFLOW_HAS_CUDA;

/// Throws unless `status` is `cudaSuccess`.
void check(int status, std::string_view call);

/// Starts the driver and the primary context of `cuda:N`, and makes it current on this thread.
void start_driver(const std::string& device_id);

/// Times by events, holding the stream until all the work is queued so that the host's speed does not count.
Clock event_clock(const Device& device, const Stream& stream);

CopyKernel copy_kernel(const Stream& stream);

}  // namespace texflow::bench::cuda
