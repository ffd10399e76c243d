// The work on admitted inputs, from their bytes to their written outputs.
#pragma once

#include <texflow/io/gpu_jpeg.hpp>

#include "apps/texflow/run/filtering/filterer.hpp"
#include "apps/texflow/run/scheduling/job.hpp"

namespace texflow::command {

/// One for each thread. It adds every job that it is given to the tally.
class Worker {
 public:
  explicit Worker(Workshop& shop) : shop_(shop), filterer_(shop.device, shop.large_uploads) {}

  /// Decodes on the CPU. A small file is held until `company` of them can visit the device together.
  void take(std::unique_ptr<Job> job, std::size_t company = 1);
  void finish_held();
  /// For pixels that nvJPEG decoded, as they were stored. `encoder` may be null.
  void finish(Job& job, const View& stored, io::GpuJpegEncoder* encoder);

 private:
  // What an input holds. Its one frame has no image while that is only on the device.
  struct Picture {
    Job& job;
    io::Contents contents;
    std::optional<View> on_device;
    io::GpuJpegEncoder* encoder = nullptr;
  };
  // An output in the making.
  struct Draft {
    const Picture& picture;
    const Target& target;
    io::Contents contents;
    std::vector<Image> sources;  // Until the device has read them.
    std::optional<View> on_device;
    std::optional<std::string> failure;
  };

  io::Contents decode(Job& job);
  void make_outputs(const std::vector<Picture>& pictures);
  void start(Draft& draft);
  io::Encoded encode(Draft& draft);
  [[nodiscard]] bool gpu_encodes(const Draft& draft) const;
  void tidy_after(std::uint64_t bytes);

  Workshop& shop_;
  Filterer filterer_;
  Jobs held_;
  std::uint64_t held_bytes_ = 0;
};

}  // namespace texflow::command
