// Devices that exist only as a description. Pipelines on them plan, compile and run, but no pixel moves.
#pragma once

#include "runtime/backend/backend.hpp"

namespace texflow::test {

backend::Abilities cuda_card(int compute_capability = 90);
/// A discrete GPU that is not NVIDIA's, with no more than OpenCL 1.2 guarantees: RGBA images of 8,192 a side.
backend::Abilities minimal_opencl_gpu();

/// Gives the binary of a kernel.
using Compiler = std::function<std::string(const std::string& name, const std::string& source)>;

/// Its binaries are cached on disk under `abilities.info.driver`. Without a compiler it has none.
Device described_device(backend::Abilities abilities, Compiler compiler = {});

}  // namespace texflow::test
