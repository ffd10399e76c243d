#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <texflow/device.hpp>
#include <texflow/parameter.hpp>

namespace texflow {

namespace execution {
class PipelineState;
class RunnerState;
}  // namespace execution

struct TuneOptions {
  /// For each set of sizes. The likeliest candidates go first, and the rest are left when time is up.
  std::chrono::milliseconds budget{15000};
  /// Called on the tuning thread as candidates are finished.
  std::function<void(int done, int total)> progress{};
};

struct CompileOptions {
  /// Uses this storage wherever the device and the caller's memory allow; `explain` says where they did not.
  std::optional<Storage> storage{};
  /// Pins the arithmetic, so that storage, fusion and tuning change no byte on a device.
  bool reproducible = false;
  /// False gives every stage a kernel of its own.
  bool fuse = true;
  /// Measures the device when a run meets kernels and sizes that have no tuning record, and keeps the records.
  std::optional<TuneOptions> tune{};
  /// False plans by the default rules alone. Records are read once, when the pipeline is compiled.
  bool use_records = true;
  /// No input, intermediate or output may have more pixels. Checked before anything is allocated.
  std::uint64_t max_pixels = std::uint64_t{1} << 32;
};

/// One kernel of a plan.
struct KernelReport {
  std::string name;  ///< As a profiler shows it.
  std::vector<std::string> stages;
  std::string variant;
  std::vector<Storage> reads;
  std::vector<Storage> writes;
  std::string reason;  ///< Why this variant and these storages.
  int launches = 1;    ///< More than one in an iteration.
  std::string source;
};

/// What a run does.
struct PlanReport {
  std::string device;
  std::vector<KernelReport> kernels;
  int copies = 0;  ///< Between storages on the device.
  int uploads = 0;
  int downloads = 0;
  int scratch_images = 0;  ///< That hold intermediates.
  std::uint64_t scratch_bytes = 0;
  std::vector<Size> output_sizes;
};

/// The views of a run: a braced list, a vector or a single image. It refers to them, so use it only as an argument.
class Views {
 public:
  Views(std::initializer_list<View> views) : views_(views.begin(), views.size()) {}
  Views(const std::vector<View>& views) : views_(views) {}
  Views(std::span<const View> views) : views_(views) {}
  template <std::convertible_to<View> One>
  Views(const One& one) : one_(one) {}

  [[nodiscard]] std::span<const View> span() const { return one_ ? std::span<const View>(&*one_, 1) : views_; }

 private:
  std::span<const View> views_;
  std::optional<View> one_;
};

/// Runs a pipeline on one stream, and owns the scratch, tables, texture objects and parameter values for that.
/// One thread at a time may use it. Once it has seen a set of sizes and views, running them again allocates nothing,
/// compiles nothing and can be captured into a CUDA graph, which the runner must then outlive.
class TEXFLOW_API Runner {
 public:
  Runner(Runner&&) noexcept;
  Runner& operator=(Runner&&) noexcept;
  /// Waits for queued work that uses what the runner owns.
  ~Runner();

  /// For later runs.
  void set(const Parameter& parameter, double value);
  void set(const Parameter& parameter, const std::vector<double>& values);

  /// Queues the work. It waits only if a view is in host memory.
  void run(const Views& inputs, const Views& outputs);
  /// Queues the work and never waits for it: host views must stay as they are until `wait` returns. With pinned
  /// images and a few runners, uploads, kernels and downloads overlap.
  void enqueue(const Views& inputs, const Views& outputs);
  /// Returns when everything queued on the stream is done.
  void wait();

  [[nodiscard]] const Stream& stream() const;

 private:
  friend struct Internals;
  explicit Runner(std::unique_ptr<execution::RunnerState> state);
  std::unique_ptr<execution::RunnerState> state_;
};

/// A graph compiled for a device. Immutable: copies refer to the same one, and threads may share it.
class TEXFLOW_API Pipeline {
 public:
  [[nodiscard]] const Device& device() const;
  [[nodiscard]] std::vector<Format> input_formats() const;
  [[nodiscard]] std::vector<Format> output_formats() const;
  [[nodiscard]] std::vector<Size> output_sizes(const std::vector<Size>& input_sizes) const;
  /// For a graph with one input and one output.
  [[nodiscard]] Size output_size(Size input_size) const;

  /// Runs with the parameters' initial values, and returns when the outputs are written.
  void run(const Views& inputs, const Views& outputs) const;

  /// A runner on a stream of its own.
  [[nodiscard]] Runner runner() const;
  [[nodiscard]] Runner runner(const Stream& stream) const;

  /// The plan for host images of these sizes.
  [[nodiscard]] PlanReport explain(const std::vector<Size>& input_sizes) const;
  /// The plan for these views.
  [[nodiscard]] PlanReport explain(const Views& inputs, const Views& outputs) const;

 private:
  friend struct Internals;
  explicit Pipeline(std::shared_ptr<execution::PipelineState> state) : state_(std::move(state)) {}
  std::shared_ptr<execution::PipelineState> state_;
};

}  // namespace texflow
