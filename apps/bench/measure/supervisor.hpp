// A kernel that faults takes its process's CUDA context with it, or on a CPU the process itself. So suites run in a
// child, and a new child goes on where the last one was lost.
#pragma once

#include "apps/bench/suite.hpp"

namespace texflow::bench {

/// Call it before any driver has started. After the first loss, rows run one at a time, so that each fault is
/// reported in the row that caused it.
Results run_supervised(const Suite& suite, Options options);

/// Tells the supervisor, if there is one, what is done and which row comes next.
void save_progress(const Results& results, const std::string& next_label);

/// The message of what `work` throws, or nothing.
std::string failure_of(const std::function<void()>& work);

/// Ends a supervised process if `failure_of` has seen a driver call fail.
void restart_if_device_failed();

}  // namespace texflow::bench
