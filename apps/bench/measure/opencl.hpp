// What the benchmark asks of OpenCL directly.
#pragma once

#include <opencv2/core/ocl.hpp>

#include "apps/bench/measure/rig.hpp"

namespace texflow::bench::opencl {

/// OpenCV opens an ICD loader by name, and another one than ours may not know our platform. Call it before any thread
/// starts.
void share_loader_with_opencv();

/// Loads every driver and lists its devices.
void start_driver();

CopyKernel copy_kernel(const Stream& stream);

/// On a CPU, the threads that run kernels.
int compute_units(const Stream& stream);

/// Makes OpenCV work on the stream's device, in the threads that bind the result.
cv::ocl::OpenCLExecutionContext opencv_context(const Stream& stream);

}  // namespace texflow::bench::opencl
