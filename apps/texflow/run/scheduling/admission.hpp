// From an input's name to the outputs that need its pixels. All that a header can refuse is refused here.
#pragma once

#include "apps/texflow/run/scheduling/job.hpp"

namespace texflow::command {

/// Null if nothing is left to do for the input, which is then in the tally. Before it waits for memory it calls
/// `finish_held`, which must finish the jobs that this thread holds.
std::unique_ptr<Job> admit(Workshop& shop, const Input& input, const std::function<void()>& finish_held);

}  // namespace texflow::command
