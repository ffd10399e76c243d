// The planner's two sources of cost: rules by device class, and measurements of this device.
#pragma once

#include <compare>
#include <map>

#include "runtime/kernel/stage.hpp"

namespace texflow::planner {

/// One way to run a job, with all of its reads from one storage.
struct Trial {
  std::string variant;
  Storage read = Storage::buffer;
  Storage write = Storage::buffer;  ///< `buffer` for every storage that is written by plain stores.

  friend auto operator<=>(const Trial&, const Trial&) = default;
};

constexpr Storage written_as(Storage storage) { return backend::is_tiled(storage) ? storage : Storage::buffer; }

/// Microseconds. Infinite for a trial that did not build or gave wrong pixels.
using Timings = std::map<Trial, double>;
/// By job signature.
using Records = std::map<std::string, Timings>;

/// What a storage costs a kernel, as a multiple of its time on buffers.
class Rules {
 public:
  /// From data/rules.
  static const Rules& for_device(const backend::Abilities& device);

  [[nodiscard]] const std::string& device_class() const { return device_class_; }
  [[nodiscard]] double read_factor(kernel::Pattern pattern, Format format, Storage storage) const;
  [[nodiscard]] double write_factor(Format format, Storage storage) const;

  /// The keys in data/rules, such as `read stream packed array` and `write narrow image`.
  static std::string read_key(kernel::Pattern pattern, Format format, Storage storage);
  static std::string write_key(Format format, Storage storage);
  static std::string class_of(const backend::Abilities& device);

 private:
  [[nodiscard]] double factor(const std::string& key) const;

  std::string device_class_;
  std::map<std::string, double> factors_;
};

}  // namespace texflow::planner
