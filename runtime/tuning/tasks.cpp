#include "runtime/tuning/tasks.hpp"

#include <algorithm>
#include <set>

namespace texflow::tuning {
namespace {

/// The storages open to each image of a job, over all of its launches.
using OpenStorages = std::vector<std::set<Storage>>;

std::vector<Attempt> list_attempts(const planner::Job& job, const OpenStorages& open, const planner::Rules& rules) {
  std::set<Storage> reads;
  std::set<Storage> writes;
  for (std::size_t image = 0; image + 1 < open.size(); ++image) reads.insert(open[image].begin(), open[image].end());
  for (const Storage storage : open.back()) writes.insert(planner::written_as(storage));

  std::vector<Attempt> attempts;
  for (const Storage read : reads) {
    for (const Storage write : writes) {
      std::vector<Storage> storages;
      for (const std::set<Storage>& choices : open)
        storages.push_back(choices.contains(read) ? read : *choices.rbegin());
      storages.back() = write;
      for (int index = 0; index < std::ssize(job.candidates); ++index) {
        const kernel::Variant& variant = job.candidates[index].variant;
        // Filters list their variants by merit. On a GPU, a storage makes less of a difference than a variant does.
        const double rank = rules.factor(*job.fusion, variant.pattern, storages) * (1 + 0.125 * index);
        attempts.push_back({{variant.name, read, write}, index, storages, rank});
      }
    }
  }
  std::ranges::stable_sort(attempts, {}, &Attempt::rank);
  return attempts;
}

}  // namespace

std::vector<Task> list_tasks(const planner::Outline& outline, const planner::Records& known,
                             const backend::Abilities& device) {
  std::vector<Task> tasks;
  std::vector<OpenStorages> open;
  std::map<std::string_view, std::size_t> task_of;
  for (const planner::Launch& launch : outline.launches) {
    const planner::Job& job = outline.jobs[launch.job];
    const auto [entry, is_new] = task_of.try_emplace(job.signature, tasks.size());
    if (is_new) {
      tasks.push_back({job});
      open.emplace_back(launch.images.size());
    }
    for (std::size_t image = 0; image < launch.images.size(); ++image) {
      const std::vector<Storage>& storages = outline.images[launch.images[image]].storages;
      open[entry->second].at(image).insert(storages.begin(), storages.end());
    }
  }

  for (std::size_t index = 0; index < tasks.size(); ++index) {
    Task& task = tasks[index];
    task.attempts = list_attempts(task.job, open[index], planner::Rules::for_device(device));
    // A collective kernel may follow the indices that it reads, so it cannot run on made-up pixels.
    if (task.attempts.size() == 1 || task.job.fusion->is_collective()) task.attempts.clear();
    const auto found = known.find(task.job.signature);
    if (found == known.end()) continue;
    std::erase_if(task.attempts, [&](const Attempt& attempt) { return found->second.contains(attempt.trial); });
  }
  std::erase_if(tasks, [](const Task& task) { return task.attempts.empty(); });
  return tasks;
}

}  // namespace texflow::tuning
