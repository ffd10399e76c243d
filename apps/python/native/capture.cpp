#include "apps/python/native/capture.hpp"

#include <dlfcn.h>

#include <atomic>

#include "runtime/core/errors.hpp"

namespace texflow::python {
namespace {

/// The framework that made the stream has loaded the driver.
template <class Function>
Function* driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  void* function = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (function == nullptr) fail(ErrorKind::device, "the NVIDIA driver is missing or too old: it lacks {}", name);
  return reinterpret_cast<Function*>(function);
}

struct Owned {
  std::shared_ptr<void> owned;
  Owned* next = nullptr;
};

std::atomic<Owned*> left_by_graphs = nullptr;

void on_graph_destroyed(void* pointer) {
  auto* left = static_cast<Owned*>(pointer);
  left->next = left_by_graphs;
  while (!left_by_graphs.compare_exchange_weak(left->next, left)) {
  }
}

}  // namespace

Capture capture_of(CUstream_st* stream) {
  if (stream == nullptr) return {};
  static auto* const describe =
      driver_function<int(CUstream_st*, int*, std::uint64_t*, void**, void*, void*)>("cuStreamGetCaptureInfo_v2");
  constexpr int active = 1;
  int status = 0;
  Capture capture;
  return describe(stream, &status, &capture.id, &capture.graph, nullptr, nullptr) == 0 && status == active ? capture
                                                                                                           : Capture{};
}

void give_to_graph(const Capture& capture, std::shared_ptr<void> owned) {
  static auto* const create =
      driver_function<int(void**, void*, void (*)(void*), unsigned, unsigned)>("cuUserObjectCreate");
  static auto* const retain = driver_function<int(void*, void*, unsigned, unsigned)>("cuGraphRetainUserObject");
  constexpr unsigned no_destructor_sync = 1;
  constexpr unsigned move_reference = 1;
  void* object = nullptr;
  int status = create(&object, new Owned{std::move(owned)}, on_graph_destroyed, 1, no_destructor_sync);
  if (status == 0) status = retain(capture.graph, object, 1, move_reference);
  if (status != 0) fail(ErrorKind::device, "the CUDA graph could not be given its memory: error {}", status);
}

void free_what_graphs_left() {
  if (left_by_graphs == nullptr) return;
  for (Owned* left = left_by_graphs.exchange(nullptr); left != nullptr;) delete std::exchange(left, left->next);
}

}  // namespace texflow::python
