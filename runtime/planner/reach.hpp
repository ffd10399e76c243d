// Which sizes the plan for a group of items serves.
#pragma once

#include <span>

#include "runtime/graph/description.hpp"
#include "runtime/planner/request.hpp"

namespace texflow::planner {

/// What the items of a group have in common.
struct Likeness {
  static Likeness of_one(std::span<const Size> sizes, bool follow_parameters);

  bool same_sizes = true;
  bool same_classes = true;
  bool large = false;     ///< Each has an image that takes longer than a plan's lookup or a texture object.
  bool outsized = false;  ///< Beyond the usual sizes. Such an item is a group of its own.
  bool follows_parameters = false;
};

class ReachRule {
 public:
  /// `settings` must outlive it.
  ReachRule(const graph::Description& graph, const Settings& settings);

  [[nodiscard]] bool gains_from_sizes() const { return gains_from_sizes_; }
  /// Decides how far the plan for such items reaches, and whether it is fitted.
  void settle(Request& request, const Likeness& likeness) const;

 private:
  const Settings& settings_;
  bool gains_from_sizes_ = false;
  bool splits_by_sizes_ = false;
};

}  // namespace texflow::planner
