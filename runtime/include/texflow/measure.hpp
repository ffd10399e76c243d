// Measuring a device, on generated pictures. docs/storage.md describes the methods. Any thread may call these, but
// times mean little while other work uses the device.
#pragma once

#include <filesystem>
#include <texflow/graph.hpp>

namespace texflow {

/// Measures the filter on images like this and keeps the records, which pipelines that are compiled later use.
/// `options.tune` gives the budget; without it, the default one holds.
TEXFLOW_API void tune(const Filter& filter, Size size, Format format, const Device& device,
                      CompileOptions options = {});

/// The file that holds the device's tuning records, once there are any. Empty if there is no cache folder.
TEXFLOW_API std::filesystem::path tuning_records_path(const Device& device);

/// Microseconds, over several rounds.
struct Timing {
  double median = 0;
  double min = 0;
  double max = 0;
};

/// One way to run a filter.
struct TimedWay {
  std::string name;  ///< A storage's, `planner` or `naive`.
  bool is_storage = true;
  std::optional<Timing> time{};
  std::string route{};    ///< Each kernel's variant and storages, for people.
  std::string note{};     ///< Why there is no time, or where the storage did not apply.
  double difference = 0;  ///< The largest from the result on buffers, in the pixels' own units.
};

/// What `compare_storages` times.
struct Workload {
  Filter filter;
  Size size;
  Format format = Format::u8x3;
  /// For the naive way, which copies into an array or image before each: the filter's stages, and how often each runs.
  std::vector<std::pair<Filter, int>> stages{};
};

/// Times the work with cold caches under each storage, as the planner would run it, and in the naive way. The pixels
/// start on the device, in the storage that is timed. With `options.tune`, each way is first tuned.
TEXFLOW_API std::vector<TimedWay> compare_storages(const Workload& work, const Device& device,
                                                   const CompileOptions& options = {});

/// One way for pixels to reach a device.
struct TimedUpload {
  std::string name;  ///< For people.
  std::size_t host_pitch = 0;
  Timing pinned;
  Timing pageable;
};

TEXFLOW_API std::vector<TimedUpload> time_uploads(Size size, Format format, const Device& device);

}  // namespace texflow
