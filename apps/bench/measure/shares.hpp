#pragma once

#include "runtime/tuning/tasks.hpp"

namespace texflow::bench {

/// Compiles one share of the tasks' kernels. A kernel that several tasks have falls into one share.
void compile_share(const Device& device, std::vector<tuning::Task> tasks, int share, int shares);

}  // namespace texflow::bench
