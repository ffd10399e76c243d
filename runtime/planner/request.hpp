// What a plan is made for.
#pragma once

#include <texflow/pipeline.hpp>

#include "runtime/backend/backend.hpp"
#include "runtime/kernel/fusion.hpp"

namespace texflow::planner {

/// What matters to a plan about one of the caller's views. Addresses do not.
struct Placement {
  Size size;
  Memory memory = Memory::host;
  kernel::ImageTraits traits{};
  /// Why linear device memory cannot be bound as a texture where it lies. Null if it can.
  const char* texture_obstacle = nullptr;
  bool can_alias_image = false;

  friend bool operator==(const Placement&, const Placement&) = default;
};

Placement placement_of(const View& view, const backend::Inspection& inspection, const backend::Abilities& device);

struct Request {
  std::vector<Placement> inputs;
  std::vector<Placement> outputs;  ///< Empty stands for host images of the right sizes.

  friend bool operator==(const Request&, const Request&) = default;
};

/// For host images of these sizes.
Request host_request(const std::vector<Size>& input_sizes);

struct Settings : CompileOptions {
  /// Kernels that have a variant of this name use it. For tests and benchmarks.
  std::string variant{};
};

}  // namespace texflow::planner
