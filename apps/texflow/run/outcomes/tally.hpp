// Tells of each outcome: messages, the progress bar, the manifest and the summary.
#pragma once

#include <atomic>
#include <chrono>
#include <fstream>
#include <map>
#include <mutex>
#include <set>

#include "apps/texflow/run/files/inputs.hpp"
#include "apps/texflow/run/outcomes/outcome.hpp"

namespace texflow::command {

enum class Phase : std::uint8_t { reading, checking, decoding, filtering, encoding, writing };

/// Any thread may use it.
class Tally {
 public:
  /// Starts the manifest. The run has `total` inputs, and began at `start`.
  Tally(const RunOptions& options, const std::vector<Device>& devices, std::size_t total,
        std::chrono::steady_clock::time_point start);

  void add(const Input& input, const Outcome& outcome);

  /// Runs `work`, and counts its time.
  template <class Work>
  auto timed(Phase phase, Work&& work) {
    struct Timer {
      std::atomic<std::int64_t>& total;
      std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
      ~Timer() { total += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count(); }
    } const timer{nanoseconds_.at(static_cast<std::size_t>(phase))};
    return work();
  }

  /// Prints the summary. `others_have_inputs` excuses a shard that got no image.
  ExitStatus finish(bool others_have_inputs);

 private:
  void say(std::string_view text) const;
  std::string reason_text(const std::string& reason);
  void tell(const Input& input, const Outcome& outcome);
  void draw_progress();
  [[nodiscard]] std::string summary();

  const RunOptions& options_;
  const std::vector<Device>& devices_;
  std::size_t total_;
  std::chrono::steady_clock::time_point start_;
  double start_up_seconds_;
  std::array<std::atomic<std::int64_t>, 6> nanoseconds_{};

  std::mutex mutex_;
  std::ofstream manifest_;
  std::chrono::steady_clock::time_point drawn_;
  std::size_t finished_ = 0;
  std::map<Status, std::size_t> counts_;
  std::set<std::string> long_reasons_;
  std::map<std::string, std::size_t> skips_;
  std::map<std::string, std::size_t> decoders_;
  std::map<std::string, std::size_t> encoders_;
  std::map<std::string, std::size_t> done_by_device_;
};

}  // namespace texflow::command
