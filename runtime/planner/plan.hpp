// The planner's result: plain data that says what a run does. It holds nothing of a device.
#pragma once

#include "runtime/kernel/assembler.hpp"
#include "runtime/planner/choice.hpp"

namespace texflow::planner {

struct PlanImage : StoredImage {
  Storage storage = Storage::buffer;
  int slot = -1;  ///< The scratch that holds it, unless it is in place.
};

/// Scratch that images share in turn. Buffers of any format share; textures only those of their own.
struct Slot {
  Storage storage = Storage::buffer;
  Format format = Format::u8x1;
  Size size{};  ///< For a texture.
  std::size_t bytes = 0;
};

struct PlanKernel {
  kernel::Program program;
  std::string variant;
  std::string reason;
};

/// An image where it lies, as some kernels reach it. Images that take turns in one place are one binding.
struct Binding {
  int image = 0;
  kernel::ImageUse use;
};

struct Step {
  int kernel = 0;
  std::vector<int> images;      ///< Those read, then the one written.
  std::vector<int> bindings{};  ///< The same.
};

/// Host inputs are uploaded before the steps, and host outputs downloaded after them. There is no step that copies.
struct Plan {
  SizeRules rules;
  std::vector<Size> sizes;  ///< In the request, as those of `slots` are.
  std::vector<PlanImage> images{};
  std::vector<Slot> slots{};
  std::vector<PlanKernel> kernels{};
  std::vector<Step> steps{};
  std::vector<Binding> bindings{};
  std::vector<int> crossing{};  ///< The images that are uploaded or downloaded.

  /// Gives the slots what one item of these sizes needs.
  void measure(std::span<const Size> item_sizes, std::vector<Slot>& needs) const;
  /// Whether its textures can hold such an item. `needs` is room to work in.
  [[nodiscard]] bool holds(std::span<const Size> item_sizes, const backend::Abilities& device,
                           std::vector<Slot>& needs) const;
};

Plan make_plan(const Outline& outline, const Choices& choices, const backend::Abilities& device);

/// Adds what the plan does for so many items to a report.
void report(const Plan& plan, int items, PlanReport& result);

}  // namespace texflow::planner
