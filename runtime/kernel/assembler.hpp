// Turns a fusion, a variant and a storage for each image into one kernel's source.
#pragma once

#include "runtime/backend/backend.hpp"
#include "runtime/kernel/fusion.hpp"
#include "runtime/kernel/packing.hpp"

namespace texflow::kernel {

struct ImageUse {
  Storage storage;
  backend::Access access;
};

struct Program {
  std::string name;
  std::string source;
  backend::Grid grid;
  std::vector<ImageUse> images;  ///< Those read, then the one written.
  ArgumentLayout layout;
  PackedArguments arguments;  ///< With the parameters' initial values.
  /// Keeps alive the stages that `layout` calls.
  std::shared_ptr<const Fusion> fusion;

  [[nodiscard]] bool has_tables() const { return !arguments.tables.empty(); }
};

/// `storages` has one for each of the fusion's reads, then one for what it writes.
Program assemble(std::shared_ptr<const Fusion> fusion, const Candidate& candidate, std::span<const Storage> storages,
                 const backend::Abilities& device);

}  // namespace texflow::kernel
