// The planner's two sources of cost: rules by device class, and measurements of this device.
#pragma once

#include <compare>
#include <map>

#include "runtime/kernel/fusion.hpp"

namespace texflow::planner {

/// One way to run a job, with all of its reads from one storage.
struct Trial {
  std::string variant;
  Storage read = Storage::buffer;
  Storage write = Storage::buffer;  ///< `buffer` for every storage that is written by plain stores.

  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the generated comparisons with 0 for pointers
  friend auto operator<=>(const Trial&, const Trial&) = default;
};

constexpr Storage written_as(Storage storage) { return backend::is_tiled(storage) ? storage : Storage::buffer; }

/// Microseconds. Infinite for a trial that did not build or gave wrong pixels.
using Timings = std::map<Trial, double>;
/// By job signature.
using Records = std::map<std::string, Timings>;

/// Of the images that a fusion reads and writes.
double bytes_moved(const kernel::Fusion& fusion);
/// Each read's share of the bytes read.
std::vector<double> read_shares(const kernel::Fusion& fusion);

/// What a storage costs a kernel, as a multiple of its time on buffers.
class Rules {
 public:
  /// From data/rules.
  static const Rules& for_device(const backend::Abilities& device);

  /// `storages` has one for each of the fusion's reads, then one for what it writes.
  [[nodiscard]] double factor(const kernel::Fusion& fusion, kernel::Pattern pattern,
                              std::span<const Storage> storages) const;
  /// Microseconds that a usual kernel takes on buffers. It weighs one kernel's gain against the next one's loss.
  [[nodiscard]] double usual_time(const kernel::Fusion& fusion) const;
  /// What an upload to an array or image, or a download from one, takes beyond a linear one: about a pass over it.
  [[nodiscard]] double tiling_time(Size size, Format format) const;

  /// The keys in data/rules, such as `read stream packed array` and `write narrow image`.
  static std::string read_key(kernel::Pattern pattern, const kernel::Term& read, Storage storage);
  static std::string write_key(Format format, Storage storage);

 private:
  [[nodiscard]] double listed(const std::string& key) const;

  double bytes_per_microsecond_ = 0;
  std::map<std::string, double> factors_;
};

}  // namespace texflow::planner
