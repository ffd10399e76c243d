// NVRTC, loaded at run time. It needs no GPU. A card gets the first NVRTC that knows it and that the driver can run.
#pragma once

#include <string>

namespace texflow::backend::cuda {

/// Why kernels cannot be built for this card, and the remedy. Empty if they can.
std::string compiler_problem(int compute_capability);

/// Of the NVRTC for this card: 13000 for 13.0, as the driver counts. 0 if there is none.
int compiler_version(int compute_capability);

/// `optimised = false` is for checking that a kernel builds: NVRTC 13 then does so much sooner.
std::string compile_cubin(const std::string& name, const std::string& source, int compute_capability,
                          bool optimised = true);

}  // namespace texflow::backend::cuda
