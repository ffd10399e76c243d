// What is left of the tasks of a tuning, and the order in which their kernels are compiled.
#pragma once

#include <fmt/format.h>

#include <deque>

#include "runtime/tuning/kernels.hpp"
#include "runtime/tuning/tasks.hpp"

namespace texflow::tuning {

/// Microseconds by a steady clock.
double now();

struct PendingAttempt {
  const Attempt* attempt;
  Build build{};
};

/// What is left of a task.
struct PendingTask {
  explicit PendingTask(const Task& task) : job(task.job), fusion(on_own_images(*job.fusion)) {
    for (const Attempt& attempt : task.attempts) attempts.push_back({&attempt});
  }

  [[nodiscard]] bool has_next() const {
    return reference.tried() && !attempts.empty() && attempts.front().build.tried();
  }
  [[nodiscard]] std::string name() const { return fmt::format("{}", fmt::join(fusion->stage_names(), " + ")); }

  const planner::Job& job;
  FusionPtr fusion;
  Build reference;
  std::deque<PendingAttempt> attempts;
};

/// Every task's likeliest kernel comes before any task's second. None is begun after the deadline.
void build_until(backend::Context& context, std::vector<PendingTask>& tasks, double deadline);
/// Compiles them all.
void build_all(backend::Context& context, std::vector<PendingTask>& tasks);

}  // namespace texflow::tuning
