// Measures the ways to run a plan's kernels.
#pragma once

#include "runtime/tuning/tasks.hpp"

namespace texflow::tuning {

/// Compiles the tasks' kernels, so that `measure` finds them ready.
void precompile(backend::Context& context, const std::vector<Task>& tasks);

/// Adds to `found` what the budget allows. A kernel that does not build or run, or gives wrong pixels, is warned of and
/// gets an infinite time. It throws only if the device is lost, and `found` then names the culprit.
void measure(backend::Context& context, const std::vector<Task>& tasks, const TuneOptions& options,
             planner::Records& found);

/// Measures what `known` lacks for this outline, adds that to the device's file, and returns it.
planner::Records tune(backend::Context& context, const planner::Outline& outline, const planner::Records& known,
                      const TuneOptions& options);

}  // namespace texflow::tuning
