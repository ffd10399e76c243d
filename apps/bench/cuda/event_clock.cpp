#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "apps/bench/cuda/cuda.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::bench::cuda {
namespace {

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "cudaEventCreate");
  return {event, cudaEventDestroy};
}

/// While it lives, the stream starts nothing more. It gives way after a moment, since a call that waits for the
/// stream would otherwise never return.
class Hold {
 public:
  explicit Hold(cudaStream_t stream) {
    auto flag = std::make_unique<Flag>(released_);
    check(cudaLaunchHostFunc(stream, block, flag.get()), "cudaLaunchHostFunc");
    (void)flag.release();  // `block` owns it now.
  }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold() { *released_ = true; }

 private:
  using Flag = std::shared_ptr<std::atomic<bool>>;

  static void block(void* argument) {
    const std::unique_ptr<Flag> released(static_cast<Flag*>(argument));
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
    while (!**released && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  }

  Flag released_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace

void check(int status, std::string_view call) {
  if (status == cudaSuccess) return;
  fail(ErrorKind::device, "{} failed: {}", call, cudaGetErrorString(static_cast<cudaError_t>(status)));
}

void start_driver(const std::string& device_id) {
  check(cudaSetDevice(std::stoi(device_id.substr(device_id.find(':') + 1))), "cudaSetDevice");
  check(cudaFree(nullptr), "cudaFree");
}

Clock event_clock(const Device& device, const Stream& stream) {
  start_driver(device.info().id);
  const auto time = [stream, start = make_event(), stop = make_event()](const std::function<void()>& queue) {
    auto* const handle = static_cast<cudaStream_t>(stream.handle());
    {
      const Hold hold(handle);
      check(cudaEventRecord(start.get(), handle), "cudaEventRecord");
      queue();
      check(cudaEventRecord(stop.get(), handle), "cudaEventRecord");
    }
    check(cudaEventSynchronize(stop.get()), "the timed work");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "cudaEventElapsedTime");
    return 1e3 * milliseconds;
  };
  return {.method = "GPU time by events, with the stream held until many runs are queued",
          .wait = [device, stream] { device.wait(stream); },
          .time = time,
          .most_calls = 64};  // The driver blocks once about a thousand launches are waiting.
}

}  // namespace texflow::bench::cuda
