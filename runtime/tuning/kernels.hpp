// The kernels that tuning compiles for a job.
#pragma once

#include <optional>

#include "runtime/kernel/assembler.hpp"

namespace texflow::tuning {

using FusionPtr = std::shared_ptr<const kernel::Fusion>;

/// A kernel, or why there is none.
struct Build {
  std::optional<kernel::Program> program;
  std::string error;

  [[nodiscard]] bool tried() const { return program || !error.empty(); }
};

/// Calls `work` for 0 to `count - 1`, in order, on as many threads as the device's compiler can use.
void compile_in_parallel(const backend::Context& context, std::size_t count,
                         const std::function<void(std::size_t)>& work);

/// Assembles and compiles. Any thread may call it.
Build build(backend::Context& context, const FusionPtr& fusion, const kernel::Candidate& candidate,
            std::span<const Storage> storages);

/// The kernel that the others are held to: the general variant on buffers, or under `reproducible` the only one.
Build build_reference(backend::Context& context, const FusionPtr& fusion);

/// The fusion as it runs on single images that texflow allocates, whose integers are never normalised.
FusionPtr on_own_images(const kernel::Fusion& fusion);

/// Whether every way to run the fusion must give the same bytes.
bool must_be_identical(const kernel::Fusion& fusion, const backend::Abilities& device);

/// The fusion up to the stage whose arithmetic variants differ in. Null if no stage follows that one.
FusionPtr up_to_core(const kernel::Fusion& fusion);

}  // namespace texflow::tuning
