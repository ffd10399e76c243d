// CUDA graphs use a runner's memory whenever they are replayed, so they own the runners that they captured.
#pragma once

#include <cstdint>
#include <memory>
#include <texflow/device.hpp>

namespace texflow::python {

struct Capture {
  std::uint64_t id = 0;  ///< 0 unless the stream is being captured.
  void* graph = nullptr;
};

Capture capture_of(CUstream_st* stream);
/// The graph, and all that are made from it, keep `owned` until they are destroyed.
void give_to_graph(const Capture& capture, std::shared_ptr<void> owned);
/// Frees what such graphs have left, which the driver's own thread may not do.
void free_what_graphs_left();

}  // namespace texflow::python
