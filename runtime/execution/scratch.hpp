// A runner's memory for intermediates and for host images on their way.
#pragma once

#include <functional>

#include "runtime/backend/transfer.hpp"
#include "runtime/kernel/launch.hpp"
#include "runtime/planner/plan.hpp"

namespace texflow::execution {

/// Serves one plan at a time, and grows so that it also serves those that it has seen.
class Scratch {
 public:
  /// `before_release` must wait for the work that may use the memory.
  Scratch(backend::Context& context, std::function<void()> before_release)
      : context_(context), before_release_(std::move(before_release)) {}

  void reserve(const std::vector<planner::Slot>& slots);
  /// An image of the plan that was last reserved for.
  [[nodiscard]] kernel::LocatedImage locate(const planner::PlanImage& image) const;
  /// Adds that plan's memory to `owners`.
  void share(std::vector<backend::Allocation>& owners) const;

 private:
  struct Block {
    Storage storage = Storage::buffer;
    backend::Allocation memory;
    std::size_t bytes = 0;
    std::optional<View> texture{};  ///< All of it, unless it is a buffer.
  };

  Block allocate(const planner::Slot& slot, const Block* outgrown);

  backend::Context& context_;
  std::function<void()> before_release_;
  std::vector<Block> blocks_;  ///< The plan's slots first, in order.
  std::size_t used_ = 0;
};

}  // namespace texflow::execution
