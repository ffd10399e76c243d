// Finds outputs that would be written over another output, or over an input.
#pragma once

#include "runtime/execution/items.hpp"

namespace texflow::execution {

/// It keeps its memory, so that a warm run allocates none.
class OverlapCheck {
 public:
  /// Whether the input of an item may be overwritten by one of that item's own outputs.
  using IsHarmless = std::function<bool(int item, std::size_t input, std::size_t output)>;

  /// `inspections` has for each item its inputs', then its outputs'. `is_harmless` is not asked about host memory.
  void check(const Items& items, std::span<const backend::Inspection> inspections, const IsHarmless& is_harmless);

 private:
  /// A range that holds a view. Views whose ranges meet are compared exactly.
  struct Range {
    std::uintptr_t root = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t reach = 0;  ///< The last end among the sorted outputs of this root, up to this one.
    int item = 0;
    std::size_t index = 0;
  };

  static Range range_of(const View& view, const backend::Inspection& inspection);
  /// Calls `visit` for those of the first `count` outputs whose ranges meet this one. None of them starts after it
  /// ends.
  template <class Visit>
  void each_meeting(const Range& range, std::size_t count, const Visit& visit) const;

  std::vector<Range> outputs_;
};

}  // namespace texflow::execution
