#include <algorithm>

#include "runtime/backend/cuda/context.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/host_rows.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::backend::cuda {
namespace {

/// One side of a copy.
struct CopySide {
  explicit CopySide(const View& view) {
    if (view.memory() == Memory::cuda_array) {
      type = CU_MEMORYTYPE_ARRAY;
      array = static_cast<CUarray>(view.handle());
      x_bytes = static_cast<std::size_t>(view.origin().x) * pixel_bytes(view.format());
      y = view.origin().y;
    } else if (view.memory() == Memory::host) {
      type = CU_MEMORYTYPE_HOST;
      host = host_row(view, 0);
    } else {
      device = address_of(view);
    }
  }

  CUmemorytype type = CU_MEMORYTYPE_DEVICE;
  void* host = nullptr;
  CUdeviceptr device = 0;
  CUarray array = nullptr;
  std::size_t x_bytes = 0;
  std::size_t y = 0;
};

/// A CUDA_MEMCPY2D, or the fields that a CUDA_MEMCPY3D shares with it.
template <class Shape>
Shape shape_of_copy(const View& from, const View& to) {
  const CopySide source(from);
  const CopySide target(to);
  return {.srcXInBytes = source.x_bytes,
          .srcY = source.y,
          .srcMemoryType = source.type,
          .srcHost = source.host,
          .srcDevice = source.device,
          .srcArray = source.array,
          .srcPitch = from.pitch(),
          .dstXInBytes = target.x_bytes,
          .dstY = target.y,
          .dstMemoryType = target.type,
          .dstHost = target.host,
          .dstDevice = target.device,
          .dstArray = target.array,
          .dstPitch = to.pitch(),
          .WidthInBytes = row_bytes(from.size(), from.format()),
          .Height = static_cast<std::size_t>(from.size().height)};
}

void queue_copy(CUstream stream, const View& from, const View& to) {
  const std::size_t row = row_bytes(from.size(), from.format());
  const auto packed = [&](const View& view) { return !is_tiled(view.memory()) && view.pitch() == row; };
  if (packed(from) && packed(to)) {
    check(driver().cuMemcpyAsync(address_of(to), address_of(from), extent_of(from), stream), "copy an image");
    return;
  }
  if (from.memory() == Memory::host || to.memory() == Memory::host) {
    const auto shape = shape_of_copy<CUDA_MEMCPY2D>(from, to);
    return check(driver().cuMemcpy2DAsync(&shape, stream), "copy an image");
  }
  // Within the device, the 2D call may refuse pitches that cuMemAllocPitch did not give. The 3D one takes any.
  auto shape = shape_of_copy<CUDA_MEMCPY3D>(from, to);
  shape.srcHeight = shape.dstHeight = shape.Height;
  shape.Depth = 1;
  check(driver().cuMemcpy3DAsync(&shape, stream), "copy an image");
}

/// The driver knows pinned and managed memory, and gives other addresses no type.
bool is_pageable(const View& host) {
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned type = 0;
  void* value = &type;
  check(driver().cuPointerGetAttributes(1, &attribute, &value, address_of(host)), "describe the pointer");
  return type == 0;
}

template <class Handle>
using CudaOwner = std::unique_ptr<std::remove_pointer_t<Handle>, Imported<CUresult(Handle)>>;

CudaOwner<CUevent> create_event(unsigned flags) {
  CUevent event = nullptr;
  check(driver().cuEventCreate(&event, flags), "create an event");
  return {event, driver().cuEventDestroy};
}

class CudaQueue final : public Queue {
 public:
  CudaQueue(std::shared_ptr<CudaContext> context, CUstream stream, bool owned)
      : context_(std::move(context)), stream_(stream), owned_(owned) {}
  CudaQueue(const CudaQueue&) = delete;
  CudaQueue& operator=(const CudaQueue&) = delete;

  ~CudaQueue() override {
    const BesideCapture scope(context_->handle());
    mark_.reset();
    if (owned_) driver().cuStreamDestroy(stream_);
  }

  [[nodiscard]] void* handle() const override { return stream_; }

  void copy(const View& from, const View& to) override {
    const Current current(context_->handle());
    context_->counters().count_copy(from, to);
    if (Staging::repays(from, to) && is_pageable(from.memory() == Memory::host ? from : to) && !capturing()) {
      const auto finish = [this] {
        const BesideCapture scope(context_->handle());
        check(driver().cuStreamSynchronize(stream_), "copy an image");
      };
      if (context_->staging().copy(from, to, {std::bind_front(queue_copy, stream_), finish})) return;
    }
    queue_copy(stream_, from, to);
  }

  // The driver has staged pageable memory by the time that the call returns. Up to 64 KiB travel with the command;
  // more may wait for the stream, which only a large table repays.
  void write(void* buffer, std::size_t offset, std::span<const std::byte> bytes) override {
    const Current current(context_->handle());
    const std::size_t piece = bytes.size() <= (1 << 20) ? 64 << 10 : bytes.size();
    for (std::size_t done = 0; done < bytes.size(); done += piece) {
      check(driver().cuMemcpyHtoDAsync(reinterpret_cast<CUdeviceptr>(buffer) + offset + done, &bytes[done],
                                       std::min(piece, bytes.size() - done), stream_),
            "upload a table");
    }
  }

  void launch(const Kernel& kernel, const Grid& grid, std::span<const std::byte> arguments,
              std::span<const std::uint64_t> handles) override {
    std::array<const void*, max_handles + 1> parameters{arguments.data()};
    for (std::size_t index = 0; index < handles.size(); ++index) parameters.at(index + 1) = &handles[index];
    const Current current(context_->handle());
    CUlaunchAttribute early{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
    early.value.programmaticStreamSerializationAllowed = 1;
    const CUlaunchConfig config{.gridDimX = static_cast<unsigned>(grid.groups.width),
                                .gridDimY = static_cast<unsigned>(std::min(grid.groups.height, max_grid_height)),
                                .gridDimZ = static_cast<unsigned>(divide_up(grid.groups.height, max_grid_height)),
                                .blockDimX = static_cast<unsigned>(grid.threads),
                                .blockDimY = 1,
                                .blockDimZ = 1,
                                .sharedMemBytes = static_cast<unsigned>(grid.shared_bytes),
                                .hStream = stream_,
                                .attrs = &early,
                                .numAttrs = launches_early_ && grid.may_start_early ? 1U : 0U};
    check(driver().cuLaunchKernelEx(&config, static_cast<const CudaKernel&>(kernel).function,
                                    const_cast<void**>(parameters.data()), nullptr),
          "launch a kernel");
    ++context_->counters().launches;
  }

  // Our own stream is always there to wait on, which saves an event in every run.
  void mark() override {
    if (owned_) return;
    const Current current(context_->handle());
    if (!mark_) mark_ = create_event(CU_EVENT_DISABLE_TIMING);
    check(driver().cuEventRecord(mark_.get(), stream_), "record an event");
  }

  void wait_for_mark() override {
    if (forked_from_devices()) return;
    if (owned_) wait();
    if (!mark_) return;
    const BesideCapture scope(context_->handle());
    ++context_->counters().waits;
    check(driver().cuEventSynchronize(mark_.get()), "finish the queued work");
  }

  void wait() override {
    const BesideCapture scope(context_->handle());
    ++context_->counters().waits;
    check(driver().cuStreamSynchronize(stream_), "finish the queued work");
  }

  bool capturing() override {
    const Current current(context_->handle());
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    check(driver().cuStreamIsCapturing(stream_, &status), "query the stream");
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  // Replays the work as a graph, so that the host's pace stays out of the time.
  double time(const std::function<void()>& work) override {
    const BesideCapture scope(context_->handle());
    const CudaOwner<CUgraph> graph = capture(work);
    CUgraphExec instance = nullptr;
    check(driver().cuGraphInstantiateWithFlags(&instance, graph.get(), 0), "instantiate a graph");
    const CudaOwner<CUgraphExec> owner(instance, driver().cuGraphExecDestroy);
    const auto start = create_event(CU_EVENT_DEFAULT);
    const auto end = create_event(CU_EVENT_DEFAULT);
    check(driver().cuGraphLaunch(instance, stream_), "launch a graph");
    check(driver().cuEventRecord(start.get(), stream_), "record an event");
    check(driver().cuGraphLaunch(instance, stream_), "launch a graph");
    check(driver().cuEventRecord(end.get(), stream_), "record an event");
    wait();
    float milliseconds = 0;
    check(driver().elapsed_time(&milliseconds, start.get(), end.get()), "read a timer");
    return milliseconds * 1000.0;
  }

 private:
  CudaOwner<CUgraph> capture(const std::function<void()>& work) {
    check(driver().cuStreamBeginCapture(stream_, CU_STREAM_CAPTURE_MODE_RELAXED), "begin a capture");
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    CUgraph graph = nullptr;
    const CUresult ended = driver().cuStreamEndCapture(stream_, &graph);
    CudaOwner<CUgraph> owner(graph, driver().cuGraphDestroy);
    if (failure) std::rethrow_exception(failure);
    check(ended, "end a capture");
    return owner;
  }

  std::shared_ptr<CudaContext> context_;
  CUstream stream_;
  bool owned_;
  /// Older drivers cannot capture such a launch into a graph.
  bool launches_early_ = context_->abilities().has_early_launch() && driver().version >= 12030;
  CudaOwner<CUevent> mark_;
};

}  // namespace

std::shared_ptr<Queue> CudaContext::create_queue(Ordering ordering) {
  const BesideCapture scope(context_);
  CUstream stream = nullptr;
  check(
      driver().cuStreamCreate(&stream, ordering == Ordering::independent ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT),
      "create a stream");
  return std::make_shared<CudaQueue>(std::static_pointer_cast<CudaContext>(shared_from_this()), stream, true);
}

std::shared_ptr<Queue> CudaContext::borrow_queue(void* handle) {
  const Current current(context_);
  CUcontext owner = nullptr;
  check(driver().cuStreamGetCtx(static_cast<CUstream>(handle), &owner), "query the stream");
  require(owner == context_, "the stream belongs to another CUDA context than {}; see Device::adopt",
          abilities().info.id);
  return std::make_shared<CudaQueue>(std::static_pointer_cast<CudaContext>(shared_from_this()),
                                     static_cast<CUstream>(handle), false);
}

}  // namespace texflow::backend::cuda
