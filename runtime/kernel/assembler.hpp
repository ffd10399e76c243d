// Turns a fusion, a variant and a storage for each image into one kernel's source.
#pragma once

#include "runtime/backend/backend.hpp"
#include "runtime/kernel/fusion.hpp"
#include "runtime/kernel/layout.hpp"

namespace texflow::kernel {

struct ImageUse {
  Storage storage;
  backend::Access access;
};

struct Program {
  std::string name;
  std::string source;
  int threads = 1;
  std::size_t shared_bytes = 0;
  /// Groups cover the size `covered_size` with blocks, unless the layout has `groups`.
  Block block{};
  int covered_size = 0;
  int covered_channels = 1;
  std::vector<ImageUse> images{};  ///< Those read, then the one written.
  ArgumentLayout layout{};
  std::vector<Program> setups{};  ///< They run first, and have no images.
  /// Keeps alive the stages that `layout` calls.
  std::shared_ptr<const Fusion> fusion{};
};

/// `storages` has one for each of the fusion's reads, then one for what it writes.
Program assemble(std::shared_ptr<const Fusion> fusion, const Candidate& candidate, std::span<const Storage> storages,
                 const backend::Abilities& device);

}  // namespace texflow::kernel
