#include "filters/faces/opencv/pending.hpp"

#include <CL/cl.h>

#include <list>
#include <map>
#include <mutex>

#include "runtime/core/errors.hpp"
#include "runtime/system/shared_library.hpp"

namespace texflow::ocv {
namespace {

#define TEXFLOW_MARKER_FUNCTIONS(X) \
  X(clEnqueueMarkerWithWaitList) X(clGetEventInfo) X(clReleaseEvent) X(clFlush) X(clFinish)

struct MarkerApi {
  TEXFLOW_MARKER_FUNCTIONS(TEXFLOW_DECLARE_IMPORT)
};

/// The queue's device is open by now, so the loader is there.
const MarkerApi& opencl() {
  static const MarkerApi loaded = [] {
    MarkerApi api;
    SharedLibrary library = SharedLibrary::opencl();
    TEXFLOW_MARKER_FUNCTIONS(TEXFLOW_FIND_IMPORT)
    return api;
  }();
  return loaded;
}

struct PendingUse {
  std::shared_ptr<_cl_event> done;
  std::vector<cv::UMat> arrays;

  [[nodiscard]] bool finished() const {
    cl_int status = CL_COMPLETE;
    opencl().clGetEventInfo(done.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status <= CL_COMPLETE;
  }
};

struct PendingUses {
  std::mutex mutex;
  std::map<cl_command_queue, std::list<PendingUse>> by_queue;  ///< The oldest first.
};

PendingUses& pending_uses() {
  static auto& uses = *new PendingUses;  // OpenCV and the driver may be gone before static objects are destroyed.
  return uses;
}

}  // namespace

void hold_until_done(cl_command_queue queue, std::vector<cv::UMat> arrays) {
  release_finished();
  cl_event done = nullptr;
  if (const cl_int status = opencl().clEnqueueMarkerWithWaitList(queue, 0, nullptr, &done); status != CL_SUCCESS) {
    opencl().clFinish(queue);
    fail(ErrorKind::device, "OpenCL could not queue a marker: error {}", status);
  }
  opencl().clFlush(queue);
  PendingUses& uses = pending_uses();
  const std::lock_guard lock(uses.mutex);
  uses.by_queue[queue].push_back({{done, opencl().clReleaseEvent}, std::move(arrays)});
}

void release_finished() {
  std::list<PendingUse> finished;  // Destroyed after the lock is released.
  PendingUses& uses = pending_uses();
  const std::lock_guard lock(uses.mutex);
  for (auto& [queue, list] : uses.by_queue) {
    while (!list.empty() && list.front().finished()) finished.splice(finished.end(), list, list.begin());
  }
  std::erase_if(uses.by_queue, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace texflow::ocv
