#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <texflow/batch.hpp>
#include <texflow/device.hpp>
#include <texflow/parameter.hpp>

namespace texflow {

namespace execution {
class PipelineState;
class RunnerState;
}  // namespace execution

/// How a pipeline measures the device. docs/storage.md describes tuning.
struct TuneOptions {
  /// For each set of sizes. The likeliest candidates go first, and the rest are left when time is up.
  std::chrono::milliseconds budget{15000};
  /// Called as candidates are finished, on the thread whose run started the tuning. It must not run this pipeline.
  std::function<void(int done, int total)> progress{};
};

/// How a graph becomes a pipeline.
struct CompileOptions {
  /// Uses this storage wherever the device and the caller's memory allow; `explain` says where they did not.
  /// Default: the planner chooses.
  std::optional<Storage> storage{};
  /// Pins the arithmetic, so that storage, fusion and tuning change no byte on one device and driver, in one release.
  bool reproducible = false;
  /// False gives every stage a kernel of its own.
  bool fuse = true;
  /// Measures the device when a run meets kernels and sizes that have no tuning record, and keeps the records.
  /// Default: nothing is measured.
  std::optional<TuneOptions> tune{};
  /// False plans by the default rules alone. Records are read once, when the pipeline is compiled.
  bool use_records = true;
  /// No input, intermediate or output may have more pixels. Checked before anything is allocated.
  std::uint64_t max_pixels = std::uint64_t{1} << 32;
};

/// One kernel of a plan. Its texts are for people: names, variants, reasons and source may change in any release.
struct KernelReport {
  std::string name;                 ///< As a profiler shows it.
  std::vector<std::string> stages;  ///< Those fused into it.
  std::string variant;              ///< The algorithm chosen for them.
  std::vector<Storage> reads;       ///< One for each image that it reads.
  std::vector<Storage> writes;      ///< One for each image that it writes.
  std::string reason;               ///< Why this variant and these storages.
  int launches = 1;                 ///< More than one in an iteration.
  std::string source;               ///< As the device's compiler gets it.
};

/// What a run does. The choices differ between devices and releases.
struct PlanReport {
  std::string device;                 ///< Its `DeviceInfo::id`.
  std::vector<KernelReport> kernels;  ///< In the order of their first launches.
  int copies = 0;                     ///< On the device: one for each parameter that lies there. Never an image.
  int uploads = 0;                    ///< Of inputs in host memory.
  int downloads = 0;                  ///< Of outputs in host memory.
  int scratch_images = 0;             ///< That hold intermediates.
  std::uint64_t scratch_bytes = 0;    ///< The device memory that a runner needs for its images.
  std::vector<Size> output_sizes;     ///< Of the first item.
};

/// For people: a paragraph for each kernel, and then the transfers, the copies and the scratch.
TEXFLOW_API std::string to_string(const PlanReport& plan);

/// Runs a pipeline on one stream, and owns the scratch, tables, texture objects and parameter values for that.
/// One thread at a time may use it. Once it has run some views or a batch, running them again allocates nothing,
/// compiles nothing and can be captured into a CUDA graph, which the runner must then outlive.
/// It keeps its pipeline alive, and stays usable after a run throws.
class TEXFLOW_API Runner {
 public:
  Runner(Runner&&) noexcept;
  Runner& operator=(Runner&&) noexcept;
  /// Waits for queued work that uses what the runner owns.
  ~Runner();

  /// For later runs; work that is queued keeps its values. Throws unless the parameter is of this pipeline's graph,
  /// and the values are as many as its initial ones and within its range.
  void set(const Parameter& parameter, double value);
  void set(const Parameter& parameter, const std::vector<double>& values);

  /// Queues the work. It waits only if a view is in host memory. Device memory must exist until the work is done.
  void run(const Views& inputs, const Views& outputs);
  /// Queues the work and never waits for it: host views must stay as they are until `wait` returns. With pinned
  /// images and a few runners, uploads, kernels and downloads overlap.
  void enqueue(const Views& inputs, const Views& outputs);
  /// The same for every item of a batch, in as few launches as the device allows. A bad item is named by its index
  /// before anything runs. No item may write what another reads or writes. The batch may change once these return.
  void run(const Batch& batch);
  void enqueue(const Batch& batch);
  /// Returns when everything queued on the stream is done.
  void wait();

  /// The one that it was given, or its own.
  [[nodiscard]] const Stream& stream() const;

 private:
  friend struct Internals;
  explicit Runner(std::unique_ptr<execution::RunnerState> state);
  std::unique_ptr<execution::RunnerState> state_;
};

/// A graph compiled for a device. Immutable: copies refer to the same one, and threads may share it.
/// It needs neither the graph nor the filters any more, and keeps its device open.
class TEXFLOW_API Pipeline {
 public:
  [[nodiscard]] const Device& device() const;
  /// Here and below, inputs and outputs are in the order in which the graph declared them.
  [[nodiscard]] std::vector<Format> input_formats() const;
  [[nodiscard]] std::vector<Format> output_formats() const;
  /// The sizes that the outputs' views must have. Throws if a filter cannot take these inputs.
  /// Parameters have their initial values.
  [[nodiscard]] std::vector<Size> output_sizes(const std::vector<Size>& input_sizes) const;
  /// For a graph with one input and one output.
  [[nodiscard]] Size output_size(Size input_size) const;

  /// Runs with the parameters' initial values, and returns when the outputs are written. It uses a stream of its own,
  /// so work that writes the inputs must be done first. The pipeline keeps the scratch for later calls.
  void run(const Views& inputs, const Views& outputs) const;
  void run(const Batch& batch) const;

  /// The same pipeline with its kernels built ahead of time, for single images and batches of any sizes and alignment
  /// that lie in memory of the example's kinds. Nothing is run. It never compiles for a new size, and so goes without
  /// tuning and the kernels that are fitted to one large size. The exception is an image beyond 65,536 pixels a side or
  /// 2^28 in all.
  [[nodiscard]] Pipeline prepared(const Batch& example) const;
  [[nodiscard]] Pipeline prepared(const Views& inputs, const Views& outputs) const;

  /// A runner on a stream of its own.
  [[nodiscard]] Runner runner() const;
  /// The stream must belong to the pipeline's device.
  [[nodiscard]] Runner runner(const Stream& stream) const;

  /// The plan for host images of these sizes. Nothing is compiled, tuned or run.
  [[nodiscard]] PlanReport explain(const std::vector<Size>& input_sizes) const;
  /// The plan for these views.
  [[nodiscard]] PlanReport explain(const Views& inputs, const Views& outputs) const;
  /// The plans for a batch, one after another. A large batch runs them in several waves.
  [[nodiscard]] PlanReport explain(const Batch& batch) const;

 private:
  friend struct Internals;
  explicit Pipeline(std::shared_ptr<execution::PipelineState> state) : state_(std::move(state)) {}
  std::shared_ptr<execution::PipelineState> state_;
};

}  // namespace texflow
