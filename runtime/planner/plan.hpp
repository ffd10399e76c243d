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

struct Step {
  int kernel = 0;
  std::vector<int> images;  ///< Those read, then the one written.
};

/// Host inputs are uploaded before the steps, and host outputs downloaded after them. There is no step that copies.
struct Plan {
  std::vector<PlanImage> images;
  std::vector<Slot> slots;
  std::vector<PlanKernel> kernels;
  std::vector<Step> steps;
  std::vector<Size> output_sizes;
};

Plan make_plan(const Outline& outline, const Choices& choices, const backend::Abilities& device);

PlanReport report(const Plan& plan, const backend::Abilities& device);

}  // namespace texflow::planner
