// A runner's memory for intermediates and for host images on their way.
#pragma once

#include <functional>

#include "runtime/backend/transfer.hpp"
#include "runtime/kernel/binder.hpp"
#include "runtime/planner/plan.hpp"

namespace texflow::execution {

/// Serves one wave of items at a time, and grows so that it also serves those that it has seen. In each slot the items
/// lie one after another: in a texture, one below another.
class Scratch {
 public:
  /// `before_release` must wait for the work that may use the memory.
  Scratch(backend::Context& context, std::function<void()> before_release)
      : context_(context), before_release_(std::move(before_release)) {}

  void begin(const planner::Plan& plan);
  /// Makes room for one more item, unless that would make the wave too large.
  bool add(std::span<const Size> sizes);
  /// Allocates what the wave lacks.
  void reserve();
  /// An image of the item at this place in the wave.
  [[nodiscard]] kernel::LocatedImage locate(const planner::PlanImage& image, Size pixels, std::size_t place) const;
  /// Frees all its memory.
  void release();
  /// Adds the wave's memory to `owners`.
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

  const planner::Plan* plan_ = nullptr;
  std::vector<planner::Slot> wave_;  ///< What its items need together.
  std::vector<planner::Slot> next_;
  std::vector<std::size_t> starts_;  ///< For each item and slot: its first byte, or its first row in a texture.
};

}  // namespace texflow::execution
