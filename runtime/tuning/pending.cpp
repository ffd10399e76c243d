#include "runtime/tuning/pending.hpp"

#include <algorithm>
#include <chrono>
#include <random>

namespace texflow::tuning {
namespace {

/// A compilation, and its place in its task's order.
using Compilation = std::pair<std::size_t, std::function<void()>>;

std::vector<Compilation> list_compilations(backend::Context& context, std::vector<PendingTask>& tasks) {
  std::vector<Compilation> builds;
  for (PendingTask& task : tasks) {
    if (!task.reference.tried())
      builds.emplace_back(0, [&] { task.reference = build_reference(context, task.fusion); });
    for (std::size_t place = 0; PendingAttempt & pending : task.attempts) {
      if (pending.build.tried()) continue;
      builds.emplace_back(place++, [&] {
        pending.build =
            build(context, task.fusion, task.job.candidates[pending.attempt->candidate], pending.attempt->storages);
      });
    }
  }
  return builds;
}

}  // namespace

double now() {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void build_until(backend::Context& context, std::vector<PendingTask>& tasks, double deadline) {
  std::vector<Compilation> builds = list_compilations(context, tasks);
  std::ranges::stable_sort(builds, {}, &Compilation::first);
  compile_in_parallel(context, builds.size(), [&](std::size_t index) {
    if (now() < deadline) builds[index].second();
  });
}

void build_all(backend::Context& context, std::vector<PendingTask>& tasks) {
  std::vector<Compilation> builds = list_compilations(context, tasks);
  // Neighbouring tasks often share a kernel, and a thread that meets one being compiled can only wait.
  std::ranges::shuffle(builds, std::minstd_rand());
  compile_in_parallel(context, builds.size(), [&](std::size_t index) { builds[index].second(); });
}

}  // namespace texflow::tuning
