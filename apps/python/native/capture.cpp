#include "apps/python/native/capture.hpp"

#include <atomic>

#include "runtime/core/errors.hpp"
#include "runtime/system/shared_library.hpp"

namespace texflow::python {
namespace {

/// Declared here, since a build need not have CUDA's headers.
struct CaptureApi {
  Imported<int(CUstream_st*, int*, std::uint64_t*, void**, void*, void*)> describe_capture;
  Imported<int(void**, void*, void (*)(void*), unsigned, unsigned)> create_object;
  Imported<int(void*, void*, unsigned, unsigned)> retain_object;
};

/// The framework that made the stream has loaded the driver.
const CaptureApi& capture_api() {
  static const CaptureApi loaded = [] {
    CaptureApi api;
    SharedLibrary driver("libcuda.so.1");
    driver.find("cuStreamGetCaptureInfo_v2", api.describe_capture);
    driver.find("cuUserObjectCreate", api.create_object);
    driver.find("cuGraphRetainUserObject", api.retain_object);
    if (!driver.missing().empty())
      fail(ErrorKind::device, "the NVIDIA driver is missing or too old: it lacks {}", driver.missing());
    return api;
  }();
  return loaded;
}

struct HeldByGraph {
  std::shared_ptr<void> owned;
  HeldByGraph* next = nullptr;
};

std::atomic<HeldByGraph*> left_by_graphs = nullptr;

void on_graph_destroyed(void* pointer) {
  auto* left = static_cast<HeldByGraph*>(pointer);
  left->next = left_by_graphs;
  while (!left_by_graphs.compare_exchange_weak(left->next, left)) {
  }
}

}  // namespace

Capture capture_of(CUstream_st* stream) {
  if (stream == nullptr) return {};
  constexpr int active = 1;
  int status = 0;
  Capture capture;
  if (capture_api().describe_capture(stream, &status, &capture.id, &capture.graph, nullptr, nullptr) != 0) return {};
  return status == active ? capture : Capture{};
}

void give_to_graph(const Capture& capture, std::shared_ptr<void> owned) {
  constexpr unsigned no_destructor_sync = 1;
  constexpr unsigned move_reference = 1;
  void* object = nullptr;
  int status = capture_api().create_object(&object, new HeldByGraph{std::move(owned)}, on_graph_destroyed, 1,
                                           no_destructor_sync);
  if (status == 0) status = capture_api().retain_object(capture.graph, object, 1, move_reference);
  if (status != 0) fail(ErrorKind::device, "the CUDA graph could not be given its memory: error {}", status);
}

void free_what_graphs_left() {
  if (left_by_graphs == nullptr) return;
  for (HeldByGraph* left = left_by_graphs.exchange(nullptr); left != nullptr;) delete std::exchange(left, left->next);
}

}  // namespace texflow::python
