// NVRTC, loaded at run time. It needs no GPU.
#pragma once

#include <string>

namespace texflow::backend::cuda {

/// Why NVRTC cannot build for this card, and the remedy. Empty if it can.
std::string compiler_problem(int compute_capability);

/// 13000 for 13.0, as the driver counts; 0 without NVRTC.
int compiler_version();

/// `optimised = false` is for checking that a kernel builds: NVRTC 13 then does so much sooner.
std::string compile_cubin(const std::string& name, const std::string& source, int compute_capability,
                          bool optimised = true);

}  // namespace texflow::backend::cuda
