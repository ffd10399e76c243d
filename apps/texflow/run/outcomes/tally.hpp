// What became of each input: messages, the progress bar, the manifest and the summary.
#pragma once

#include <atomic>
#include <chrono>
#include <fstream>
#include <map>
#include <mutex>
#include <set>

#include "apps/texflow/run/files/inputs.hpp"

namespace texflow::command {

enum class Status : std::uint8_t { ok, up_to_date, planned, skipped, failed, interrupted };

struct WrittenFile {
  std::string path;
  Status status = Status::ok;
  Size size;  ///< Unknown if it is up to date.
  std::string_view encoder;
  std::string error;
  std::vector<std::string> losses;  ///< What the input has and this file lacks.
  bool streamed = false;
};

struct Outcome {
  Status status = Status::ok;
  std::string reason;  ///< For failing or being skipped.
  std::string_view decoder;
  int shrink = 1;
  std::vector<WrittenFile> outputs;
  std::vector<std::string> warnings;
  std::string_view device;  ///< Empty if it came to none.

  /// The input then fails too, though its other outputs are made.
  void fail_output(std::size_t pair, const std::string& why);
};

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
