#include <algorithm>
#include <chrono>

#include "runtime/backend/opencl/context.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/host_rows.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::backend::opencl {
namespace {

using Triple = std::array<std::size_t, 3>;

cl_mem memory_of(const View& view) { return static_cast<cl_mem>(view.handle()); }
/// In texels for an image, in bytes for a buffer.
Triple origin_of(const View& view) {
  if (view.memory() == Memory::opencl_buffer) return {view.offset() % view.pitch(), view.offset() / view.pitch(), 0};
  return {static_cast<std::size_t>(view.origin().x) * texels_per_pixel(view.format()),
          static_cast<std::size_t>(view.origin().y), 0};
}

Triple texel_region(const View& view) {
  return {static_cast<std::size_t>(view.size().width) * texels_per_pixel(view.format()),
          static_cast<std::size_t>(view.size().height), 1};
}

class OpenclQueue final : public Queue {
 public:
  OpenclQueue(std::shared_ptr<Context> context, Owned<cl_command_queue> queue)
      : context_(std::move(context)), queue_(std::move(queue)) {}

  [[nodiscard]] void* handle() const override { return queue_.get(); }

  void copy(const View& from, const View& to) override {
    context_->counters().count_copy(from, to);
    const bool tiled = is_tiled(from.memory()) || is_tiled(to.memory());
    check(tiled ? copy_with_image(from, to) : copy_linear(from, to), "copy an image");
  }

  void write(void* buffer, std::size_t offset, std::span<const std::byte> bytes) override {
    std::erase_if(writes_, [](const PendingWrite& pending) { return has_ended(pending.done.get()); });
    std::vector<std::byte> kept(bytes.begin(), bytes.end());
    cl_event done = nullptr;
    check(driver().clEnqueueWriteBuffer(queue_.get(), static_cast<cl_mem>(buffer), CL_FALSE, offset, kept.size(),
                                        kept.data(), 0, nullptr, &done),
          "upload a table");
    writes_.push_back({Owned<cl_event>(done), std::move(kept)});
  }

  void launch(const Kernel& kernel, const Grid& grid, std::span<const std::byte> arguments,
              std::span<const std::uint64_t> handles) override {
    const auto& loaded = static_cast<const OpenclKernel&>(kernel);
    const Triple local{static_cast<std::size_t>(grid.threads), 1, 1};
    const Triple global{local[0] * grid.groups.width,
                        static_cast<std::size_t>(std::min(grid.groups.height, max_grid_height)),
                        static_cast<std::size_t>(divide_up(grid.groups.height, max_grid_height))};
    const std::lock_guard lock(loaded.launching);
    check(driver().clSetKernelArg(loaded.kernel.get(), 0, arguments.size(), arguments.data()),
          "pass a kernel's arguments");
    for (cl_uint index = 0; index < handles.size(); ++index) {
      check(driver().clSetKernelArg(loaded.kernel.get(), index + 1, sizeof handles[index], &handles[index]),
            "pass an image");
    }
    const std::size_t width = std::max(global[0], global[1]);
    const auto before = loaded.order ? loaded.order->predecessors(width) : std::vector<cl_event>();
    cl_event done = nullptr;
    check(driver().clEnqueueNDRangeKernel(queue_.get(), loaded.kernel.get(), 3, nullptr, global.data(), local.data(),
                                          static_cast<cl_uint>(before.size()), before.empty() ? nullptr : before.data(),
                                          loaded.order ? &done : nullptr),
          "launch a kernel");
    if (loaded.order) loaded.order->add(queue_.get(), width, Owned<cl_event>(done));
    ++context_->counters().launches;
  }

  // The queue is retained, so there is always one to wait on.
  void mark() override { check(driver().clFlush(queue_.get()), "submit the queued work"); }
  void wait_for_mark() override {
    if (!forked_from_devices()) wait();
  }

  void wait() override {
    ++context_->counters().waits;
    check(driver().clFinish(queue_.get()), "finish the queued work");
  }

  bool capturing() override { return false; }

  double time(const std::function<void()>& work) override {
    wait();
    const auto start = std::chrono::steady_clock::now();
    work();
    wait();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  struct PendingWrite {
    Owned<cl_event> done;
    std::vector<std::byte> bytes;
  };

  cl_int copy_linear(const View& from, const View& to) {
    auto* queue = queue_.get();
    const Triple zero{};
    const Triple region{row_bytes(from.size(), from.format()), static_cast<std::size_t>(from.size().height), 1};
    const bool packed = from.pitch() == region[0] && to.pitch() == region[0];
    const std::size_t bytes = region[0] * region[1];
    if (from.memory() == Memory::host) {
      if (packed)
        return driver().clEnqueueWriteBuffer(queue, memory_of(to), CL_FALSE, to.offset(), bytes, host_row(from, 0), 0,
                                             nullptr, nullptr);
      return driver().clEnqueueWriteBufferRect(queue, memory_of(to), CL_FALSE, origin_of(to).data(), zero.data(),
                                               region.data(), to.pitch(), 0, from.pitch(), 0, host_row(from, 0), 0,
                                               nullptr, nullptr);
    }
    if (to.memory() == Memory::host) {
      if (packed)
        return driver().clEnqueueReadBuffer(queue, memory_of(from), CL_FALSE, from.offset(), bytes, host_row(to, 0), 0,
                                            nullptr, nullptr);
      return driver().clEnqueueReadBufferRect(queue, memory_of(from), CL_FALSE, origin_of(from).data(), zero.data(),
                                              region.data(), from.pitch(), 0, to.pitch(), 0, host_row(to, 0), 0,
                                              nullptr, nullptr);
    }
    if (packed)
      return driver().clEnqueueCopyBuffer(queue, memory_of(from), memory_of(to), from.offset(), to.offset(), bytes, 0,
                                          nullptr, nullptr);
    return driver().clEnqueueCopyBufferRect(queue, memory_of(from), memory_of(to), origin_of(from).data(),
                                            origin_of(to).data(), region.data(), from.pitch(), 0, to.pitch(), 0, 0,
                                            nullptr, nullptr);
  }

  cl_int copy_with_image(const View& from, const View& to) {
    auto* queue = queue_.get();
    const Triple region = texel_region(from);
    if (from.memory() == Memory::host) {
      return driver().clEnqueueWriteImage(queue, memory_of(to), CL_FALSE, origin_of(to).data(), region.data(),
                                          from.pitch(), 0, host_row(from, 0), 0, nullptr, nullptr);
    }
    if (to.memory() == Memory::host) {
      return driver().clEnqueueReadImage(queue, memory_of(from), CL_FALSE, origin_of(from).data(), region.data(),
                                         to.pitch(), 0, host_row(to, 0), 0, nullptr, nullptr);
    }
    if (from.memory() == to.memory()) {
      return driver().clEnqueueCopyImage(queue, memory_of(from), memory_of(to), origin_of(from).data(),
                                         origin_of(to).data(), region.data(), 0, nullptr, nullptr);
    }
    return copy_between_buffer_and_image(from, to);
  }

  /// These calls take no pitch, so padded rows go one by one.
  cl_int copy_between_buffer_and_image(const View& from, const View& to) {
    const bool to_image = is_tiled(to.memory());
    const Size size = from.size();
    if (size.height > 1 && (to_image ? from : to).pitch() != row_bytes(size, from.format())) {
      cl_int status = CL_SUCCESS;
      for (Rect row{0, 0, size.width, 1}; row.y < size.height && status == CL_SUCCESS; ++row.y) {
        status = copy_between_buffer_and_image(from.roi(row), to.roi(row));
      }
      return status;
    }
    if (to_image) {
      return driver().clEnqueueCopyBufferToImage(queue_.get(), memory_of(from), memory_of(to), from.offset(),
                                                 origin_of(to).data(), texel_region(to).data(), 0, nullptr, nullptr);
    }
    return driver().clEnqueueCopyImageToBuffer(queue_.get(), memory_of(from), memory_of(to), origin_of(from).data(),
                                               texel_region(from).data(), to.offset(), 0, nullptr, nullptr);
  }

  std::shared_ptr<Context> context_;
  Owned<cl_command_queue> queue_;
  std::vector<PendingWrite> writes_;
};

}  // namespace

std::shared_ptr<Queue> OpenclContext::create_queue(Ordering /*ordering*/) {
  cl_int status = CL_SUCCESS;
  Owned<cl_command_queue> queue(driver().clCreateCommandQueue(context_.get(), device_, 0, &status));
  check(status, "create a queue");
  return std::make_shared<OpenclQueue>(shared_from_this(), std::move(queue));
}

std::shared_ptr<Queue> OpenclContext::borrow_queue(void* handle) {
  auto* queue = static_cast<cl_command_queue>(handle);
  require(queue != nullptr, "the OpenCL queue is null");
  require(query<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) == context_.get() &&
              query<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE) == device_,
          "the queue belongs to another OpenCL context or device than {}; see Device::adopt", abilities().info.id);
  const auto properties =
      query<cl_command_queue_properties>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  require((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0, "the queue must run its work in order");
  check(driver().clRetainCommandQueue(queue), "retain the queue");
  return std::make_shared<OpenclQueue>(shared_from_this(), Owned<cl_command_queue>(queue));
}

}  // namespace texflow::backend::opencl
