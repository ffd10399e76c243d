// The OpenCL loader, itself loaded at run time so that programs start without it.
#pragma once

#include <CL/cl.h>

#include "runtime/system/shared_library.hpp"

namespace texflow::backend::opencl {

// clang-format off
#define TEXFLOW_OPENCL_FUNCTIONS(X)                                                                                  \
  X(clBuildProgram) X(clCreateBuffer) X(clCreateCommandQueue) X(clCreateContext) X(clCreateImage) X(clCreateKernel)  \
  X(clCreateProgramWithBinary) X(clCreateProgramWithSource) X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect)        \
  X(clEnqueueCopyBufferToImage) X(clEnqueueCopyImage) X(clEnqueueCopyImageToBuffer) X(clEnqueueMapBuffer)            \
  X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) X(clEnqueueReadBufferRect) X(clEnqueueReadImage)                  \
  X(clEnqueueUnmapMemObject) X(clEnqueueWriteBuffer) X(clEnqueueWriteBufferRect) X(clEnqueueWriteImage) X(clFinish)  \
  X(clFlush) X(clGetCommandQueueInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetEventInfo) X(clGetImageInfo)       \
  X(clGetMemObjectInfo) X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetProgramBuildInfo) X(clGetProgramInfo)        \
  X(clGetSupportedImageFormats) X(clReleaseCommandQueue) X(clReleaseContext) X(clReleaseEvent) X(clReleaseKernel)    \
  X(clReleaseMemObject) X(clReleaseProgram) X(clRetainCommandQueue) X(clRetainContext) X(clRetainMemObject)          \
  X(clSetKernelArg)
// clang-format on

struct Driver {
  TEXFLOW_OPENCL_FUNCTIONS(TEXFLOW_DECLARE_IMPORT)
  std::string problem;  ///< Why none of these may be called, and the remedy.
};

const Driver& driver();

}  // namespace texflow::backend::opencl
