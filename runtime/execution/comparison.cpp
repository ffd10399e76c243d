// Tunes a filter, and times it under each storage, as the planner would run it, and in the naive way.
#include <fmt/format.h>

#include <algorithm>
#include <texflow/measure.hpp>

#include "runtime/backend/transfer.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/planner/costs.hpp"
#include "runtime/tuning/records.hpp"
#include "runtime/tuning/timing.hpp"
#include "runtime/tuning/trial_images.hpp"

namespace texflow {
namespace {

std::string route_text(const PlanReport& plan) {
  std::vector<std::string> kernels;
  kernels.reserve(plan.kernels.size());
  for (const KernelReport& kernel : plan.kernels) {
    std::vector<std::string_view> reads;
    for (const Storage storage : kernel.reads) reads.push_back(to_string(storage));
    kernels.push_back(fmt::format("{} ({} -> {})", kernel.variant, fmt::join(reads, ", "),
                                  to_string(planner::written_as(kernel.writes.front()))));
  }
  return fmt::format("{}", fmt::join(kernels, ", "));
}

/// Empty if every kernel reads the storage that was asked for.
std::string exception_in(const PlanReport& plan, Storage asked) {
  for (const KernelReport& kernel : plan.kernels) {
    if (std::ranges::count(kernel.reads, asked) == std::ssize(kernel.reads)) continue;
    return fmt::format("not in {}: {}", fmt::join(kernel.stages, " + "), kernel.reason);
  }
  return {};
}

class Racetrack {
 public:
  Racetrack(const Device& device, const Workload& subject, const CompileOptions& options)
      : device_(device),
        abilities_(Internals::context(device).abilities()),
        subject_(subject),
        options_(options),
        queue_(Internals::context(device).create_queue(backend::Ordering::independent)),
        stream_(Internals::stream(device.info().api, queue_->handle(), queue_)),
        planned_(pipeline(subject.filter, subject.format, std::nullopt)),
        output_size_(planned_.output_size(subject.size)),
        output_format_(planned_.output_formats().front()),
        sets_(tuning::sets_beyond_cache(abilities_, pixel_count(subject.size) * pixel_bytes(subject.format) +
                                                        pixel_count(output_size_) * pixel_bytes(output_format_))),
        outputs_(allocate(output_size_, output_format_, Storage::buffer)),
        picture_(tuning::trial_picture(subject.size, subject.format)) {}

  TimedWay under(Storage storage) {
    TimedWay way{.name = std::string(to_string(storage)),
                 .note = abilities_.obstacle(storage, subject_.format, subject_.size)};
    if (way.note.empty()) run_whole(pipeline(subject_.filter, subject_.format, storage), storage, way);
    return way;
  }

  TimedWay planned() {
    TimedWay way{.name = "planner", .is_storage = false};
    run_whole(planned_, std::nullopt, way);
    return way;
  }

  /// Each stage alone, on a copy of its input in an array or image.
  TimedWay naive() {
    const Storage tiled = Internals::context(device_).abilities().tiled_storage();
    TimedWay way{.name = "naive", .is_storage = false};
    std::vector<NaiveStage> stages;
    Size size = subject_.size;
    Format format = subject_.format;
    for (const auto& [stage, times] : subject_.stages) {
      way.note = abilities_.obstacle(tiled, format, size);
      if (!way.note.empty()) return way;
      const Pipeline alone = pipeline(stage, format, tiled);
      const DeviceImage copy = device_.allocate(size, format, tiled);
      size = alone.output_size(size);
      format = alone.output_formats().front();
      stages.push_back({alone.runner(stream_), times, copy, device_.allocate(size, format)});
    }
    if (stages.empty() || format != output_format_) {
      way.note = "the pipeline cannot be run a stage at a time";
      return way;
    }

    const std::vector<DeviceImage> inputs = allocate(subject_.size, subject_.format, Storage::buffer);
    for (const DeviceImage& input : inputs) device_.copy(picture_, packed(input));
    way.route = fmt::format("a copy from buffer to {} before each stage", to_string(tiled));
    time(way, [&](int set) {
      View from = packed(inputs[set]);
      for (NaiveStage& stage : stages) {
        for (int turn = 1; turn <= stage.times; ++turn) {
          device_.copy(from, stage.copy, stream_);
          from = &stage == &stages.back() && turn == stage.times ? outputs_[set].view() : packed(stage.result);
          stage.runner.run(stage.copy, from);
        }
      }
    });
    return way;
  }

 private:
  struct NaiveStage {
    Runner runner;
    int times;
    DeviceImage copy;
    DeviceImage result;
  };

  /// OpenCL copies a buffer to an image in one call only if its rows are packed.
  [[nodiscard]] View packed(const DeviceImage& image) const {
    return backend::linear_view(device_.info().api, image.view().handle(), image.size(), image.format(), 0);
  }

  [[nodiscard]] Pipeline pipeline(const Filter& filter, Format format, std::optional<Storage> storage) const {
    CompileOptions compile_options = options_;
    compile_options.storage = storage;
    // Records that happen to cover only some storages would favour those.
    compile_options.use_records = options_.tune || !storage;
    return compile(filter, format, device_, compile_options);
  }

  [[nodiscard]] std::vector<DeviceImage> allocate(Size size, Format format, Storage storage) const {
    std::vector<DeviceImage> images;
    while (std::ssize(images) < sets_) images.push_back(device_.allocate(size, format, storage));
    return images;
  }

  void run_whole(const Pipeline& whole, std::optional<Storage> storage, TimedWay& way) {
    const auto inputs = allocate(subject_.size, subject_.format, storage.value_or(Storage::buffer));
    for (const DeviceImage& input : inputs) device_.copy(picture_, input);
    Runner runner = whole.runner(stream_);
    time(way, [&](int set) { runner.run(inputs[set], outputs_[set]); });
    const PlanReport plan = whole.explain(inputs.front(), outputs_.front());
    way.route = route_text(plan);
    if (storage) way.note = exception_in(plan, *storage);
  }

  /// The first way to be timed gives the result that the others are compared with.
  void time(TimedWay& way, const std::function<void(int set)>& work) {
    Image result(output_size_, output_format_);
    std::fill_n(result.data(), result.byte_count(), std::byte{0xff});
    device_.copy(result, outputs_.front());
    for (int set = 0; set < sets_; ++set) work(set);
    device_.copy(outputs_.front(), result, stream_);
    queue_->wait();
    if (expected_.empty()) expected_ = result;
    way.difference = tuning::difference(result, expected_, output_size_.height).largest;

    constexpr double slow = 100e3;
    tuning::Stopwatch watch(*queue_, sets_, work);
    const std::vector<double> times = watch.rounds(watch.estimate() > slow ? 3 : 11);
    way.time = Timing{times[times.size() / 2], times.front(), times.back()};
  }

  Device device_;
  const backend::Abilities& abilities_;
  const Workload& subject_;
  const CompileOptions& options_;
  std::shared_ptr<backend::Queue> queue_;
  Stream stream_;
  Pipeline planned_;
  Size output_size_;
  Format output_format_;
  int sets_;
  std::vector<DeviceImage> outputs_;
  Image picture_;
  Image expected_;
};

}  // namespace

void tune(const Filter& filter, Size size, Format format, const Device& device, CompileOptions options) {
  if (!options.tune) options.tune.emplace();
  const Pipeline pipeline = compile(filter, format, device, options);
  Image result(pipeline.output_size(size), pipeline.output_formats().front());
  pipeline.run(tuning::trial_picture(size, format), result);
}

std::filesystem::path tuning_records_path(const Device& device) {
  return tuning::records_path(Internals::context(device).abilities());
}

std::vector<TimedWay> compare_storages(const Workload& work, const Device& device, const CompileOptions& options) {
  Racetrack track(device, work, options);
  std::vector<TimedWay> ways;
  ways.reserve(backend::storage_count + 2);
  for (const Storage storage : backend::all_storages) ways.push_back(track.under(storage));
  ways.push_back(track.planned());
  ways.push_back(track.naive());
  return ways;
}

}  // namespace texflow
