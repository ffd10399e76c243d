// Outputs that are made in strips, straight from one file into another.
#pragma once

#include "apps/texflow/run/scheduling/job.hpp"

namespace texflow::command {

/// Makes the job's targets that have `strips`, each in a pass of its own, and removes them from it.
void stream_outputs(Workshop& shop, Job& job);

}  // namespace texflow::command
