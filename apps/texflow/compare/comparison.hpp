// What `texflow compare` finds on one device, as plain data. Times are in microseconds.
#pragma once

#include "apps/texflow/common/planning.hpp"

namespace texflow::command {

struct Spread {
  double median = 0;
  double min = 0;
  double max = 0;

  static Spread of_sorted(const std::vector<double>& times) {
    return {times[times.size() / 2], times.front(), times.back()};
  }
  /// Half the range, in percent of the median.
  [[nodiscard]] double percent() const { return 50 * (max - min) / median; }
};

/// One way to run the pipeline: a storage's name, `planner` or `naive`.
struct Way {
  std::string name;
  bool is_storage = true;
  std::optional<Spread> time{};
  std::string route{};    ///< Each kernel's variant and storages.
  std::string note{};     ///< Why there is no time, or where the storage did not apply.
  double difference = 0;  ///< The largest from the result on buffers, in the pixels' own units.
};

struct Upload {
  std::string name;
  std::size_t host_pitch = 0;
  Spread pinned;
  Spread pageable;
};

struct Comparison {
  DeviceInfo device;
  std::vector<Way> ways;
  std::vector<Upload> uploads;

  /// The storage that the percentages are counted from. Buffers always have a time.
  [[nodiscard]] const Way& fastest_storage() const;
  /// How much longer than that a timed way takes.
  [[nodiscard]] double percent_slower(const Way& way) const {
    return 100 * (way.time->median / fastest_storage().time->median - 1);
  }
};

std::vector<Way> time_ways(const Device& device, const Subject& subject, const DeviceOptions& options);
std::vector<Upload> time_uploads(const Device& device, Size size, Format format);

std::string comparison_text(const Subject& subject, const std::vector<Comparison>& comparisons);
std::string comparison_json(const Subject& subject, const std::vector<Comparison>& comparisons);
std::string comparison_svg(const Subject& subject, const std::vector<Comparison>& comparisons);

}  // namespace texflow::command
