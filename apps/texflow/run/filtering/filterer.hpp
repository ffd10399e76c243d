// One thread's work on a device: its stream, its runners and its buffers.
#pragma once

#include <map>
#include <mutex>

#include "apps/texflow/run/filtering/slab.hpp"
#include "apps/texflow/run/filtering/stages.hpp"

namespace texflow::command {

class Filterer {
 public:
  /// The threads of a device share `large_uploads`.
  Filterer(Device device, std::mutex& large_uploads)
      : device_(std::move(device)), large_uploads_(large_uploads), sources_(device_), results_(device_) {}

  /// Memory to decode into, from which the device reads quickly. It lasts until `forget_sources`.
  Image source_image(Size size, Format format);
  void forget_sources() { sources_.reuse(); }

  /// Gives the image that `run` will fill, which lasts until `forget_results`. `source` must last until `run`, which
  /// sets `failure` if it fails.
  Image add(std::shared_ptr<const Stages> stages, const View& source, Size result, std::optional<std::string>& failure);
  /// Does all that was added, in a batch for each pipeline, and waits.
  void run();
  void forget_results() { results_.reuse(); }

  /// Queues the stages on `stream`. The result lasts until the next call.
  View run_on_device(const std::shared_ptr<const Stages>& stages, const View& source, Size result);
  /// For an EXIF orientation. The result lasts until the next call, whatever `release_memory` does.
  View upright(const View& stored, int orientation);
  Image download(const View& pixels);

  const Stream& stream();
  void release_memory();

 private:
  struct Task {
    View source;
    Image result;
    std::optional<std::string>* failure;
  };

  std::optional<std::string> failure_of_batch(const std::shared_ptr<const Stages>& stages, std::span<Task> tasks);
  Runner& runner_for(const std::shared_ptr<const Stages>& stages);

  Device device_;
  std::mutex& large_uploads_;
  std::optional<Stream> stream_;
  PinnedArena sources_;
  PinnedArena results_;
  GrowingSlab upright_;
  GrowingSlab device_result_;
  std::map<std::shared_ptr<const Stages>, std::vector<Task>> tasks_;
  Batch batch_;
  std::map<std::pair<int, Format>, Runner> turns_;
  std::map<std::shared_ptr<const Stages>, Runner> runners_;
};

}  // namespace texflow::command
