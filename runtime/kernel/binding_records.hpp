// Fills one kernel's records, item by item.
#pragma once

#include "runtime/kernel/assembler.hpp"

namespace texflow::kernel {

/// What a kernel's values follow from.
struct Item {
  std::span<const Size> sizes;
  const ParameterValues& parameters;
  int index = 0;  ///< Its row in the parameters that lie on the device.
};

/// The memory that the records of one wave of items point into.
struct WaveTables {
  /// Returns the offset at which the kernels find them.
  std::int32_t upload(std::span<const std::byte> bytes);
  std::int32_t reserve(std::size_t bytes);

  std::size_t first_offset = 0;  ///< Of `uploaded`, which follows the plan's constants.
  std::vector<std::byte> uploaded;
  std::size_t filled_bytes = 0;

  int first_item = 0;
  int items = 0;  ///< At most.
  /// For each parameter on the device that a stage took: its index, and where its rows from `first_item` are to go.
  std::vector<std::pair<std::size_t, std::int32_t>> device_rows;
};

class Records {
 public:
  explicit Records(const Program& program);

  void clear();
  /// Brings the current record up to date, by running the sources that asked for something that has `changed`.
  /// A setup also writes into the record of its `reader`. Returns whether any source ran.
  bool update(const Item& item, Causes changed, WaveTables& tables, Records* reader = nullptr);
  /// Adds the current record to those of the wave.
  void append();

  [[nodiscard]] std::span<const std::byte> bytes() const { return all_; }
  /// Each item's first group, and then the number of groups.
  [[nodiscard]] std::span<const std::uint32_t> starts() const { return starts_; }
  /// Of the last item.
  [[nodiscard]] Size groups() const { return groups_; }
  /// The groups of an item if all have as many, or 0.
  [[nodiscard]] std::uint32_t each() const { return each_; }

 private:
  const Program* program_;
  std::vector<Causes> asked_;  ///< By each source that varies, when it last ran.
  std::vector<std::byte> current_;
  Size groups_;
  std::vector<std::byte> all_;
  std::vector<std::uint32_t> starts_{0};
  std::uint32_t each_ = 0;
};

/// For the first item of a wave, for which every source must run.
inline constexpr Causes everything = ~Causes{0};

}  // namespace texflow::kernel
