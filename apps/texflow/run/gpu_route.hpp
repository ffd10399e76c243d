// The way of JPEGs that are decoded on the device.
//
// The run's threads read files and hand them over. A few decoding threads each gather a batch, decode it into a slab
// of device memory, and pass its images on. Finishing threads filter, encode and write them; the last to finish with
// a slab returns it. Unless nvJPEG was asked for, the run's threads decode files themselves whenever it has
// enough to do.
#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "apps/texflow/run/scheduling/channel.hpp"
#include "apps/texflow/run/scheduling/worker.hpp"

namespace texflow::command {

struct GpuCodecs {
  std::unique_ptr<io::GpuJpegDecoder> decoder;  ///< Null if the CPU decodes everything.
  std::unique_ptr<io::GpuJpegEncoder> encoder;  ///< Likewise.
};

/// Whether it was asked for, or these inputs are enough to repay its start.
bool wants_nvjpeg(const RunOptions& options, const std::vector<const Input*>& inputs);
/// Opens it if it was asked for, and starts to if it is wanted and the device has it. Otherwise the result is not
/// `valid`.
std::shared_future<GpuCodecs> open_nvjpeg(const RunOptions& options, const Device& device,
                                          const std::vector<const Input*>& inputs);

class GpuRoute {
 public:
  GpuRoute(Workshop& shop, std::shared_future<GpuCodecs> codecs);
  /// Finishes every job that it was given.
  ~GpuRoute();
  GpuRoute(const GpuRoute&) = delete;
  GpuRoute& operator=(const GpuRoute&) = delete;

  [[nodiscard]] bool takes(const Job& job) const;
  /// Waits while enough are waiting already.
  void submit(std::unique_ptr<Job> job) { waiting_.push(std::move(job)); }

 private:
  using Slab = std::optional<DeviceImage>;  // Allocated when it is first used.
  struct DecodedJob {
    std::unique_ptr<Job> job;
    std::optional<View> pixels;  // None if the CPU must decode it after all.
    std::shared_ptr<Slab> slab;
  };

  [[nodiscard]] io::GpuJpegDecoder* decoder() const;
  [[nodiscard]] bool decoder_takes(const Job& job) const;
  Jobs gather();
  void decode_batches();
  std::vector<io::GpuDecodeJob> decode(const Jobs& jobs, Slab& slab, std::optional<Stream>& stream);
  void finish_jobs();
  void stop();

  Workshop& shop_;
  const std::shared_future<GpuCodecs> codecs_;
  std::uint64_t slab_bytes_;
  std::vector<Slab> slabs_;
  Channel<Slab*> free_slabs_;
  Channel<std::unique_ptr<Job>> waiting_;
  std::mutex gathering_;
  std::mutex decoding_;
  std::optional<std::unique_ptr<Job>> left_over_;  // Did not fit in the last batch.
  Channel<DecodedJob> decoded_;
  std::once_flag warned_;
  std::atomic<bool> is_under_way_ = false;
  std::vector<std::jthread> decoders_;
  std::vector<std::jthread> finishers_;
};

}  // namespace texflow::command
