// What `texflow compare` finds on one device, as plain data. Times are in microseconds.
#pragma once

#include <texflow/measure.hpp>

#include "apps/texflow/common/planning.hpp"

namespace texflow::command {

struct Comparison {
  DeviceInfo device;
  std::vector<TimedWay> ways;
  std::vector<TimedUpload> uploads;

  /// The storage that the percentages are counted from. Buffers always have a time.
  [[nodiscard]] const TimedWay& fastest_storage() const;
  /// How much longer than that a timed way takes.
  [[nodiscard]] double percent_slower(const TimedWay& way) const {
    return 100 * (way.time->median / fastest_storage().time->median - 1);
  }
};

std::string comparison_text(const Subject& subject, const std::vector<Comparison>& comparisons);
std::string comparison_json(const Subject& subject, const std::vector<Comparison>& comparisons);
std::string comparison_svg(const Subject& subject, const std::vector<Comparison>& comparisons);

}  // namespace texflow::command
