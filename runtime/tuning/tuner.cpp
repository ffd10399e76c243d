#include "runtime/tuning/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "runtime/core/errors.hpp"
#include "runtime/tuning/kernels.hpp"
#include "runtime/tuning/pending.hpp"
#include "runtime/tuning/records.hpp"
#include "runtime/tuning/testbed.hpp"
#include "runtime/tuning/timing.hpp"

namespace texflow::tuning {
namespace {

class Tuner {
 public:
  Tuner(backend::Context& context, const std::vector<Task>& tasks, const TuneOptions& options, planner::Records& found)
      : context_(context),
        tasks_(tasks.begin(), tasks.end()),
        options_(options),
        found_(found),
        end_(now() + std::chrono::duration<double, std::micro>(options.budget).count()),
        total_(attempts_left()) {}

  // Compiling would disturb the timing, so the two take turns.
  void run() {
    tell_progress();
    while (attempts_left() > 0 && now() < end_) {
      build_until(context_, tasks_, (now() + end_) / 2);
      auto waiting = std::ranges::count_if(tasks_, &PendingTask::has_next);
      for (PendingTask& task : tasks_) {
        if (!task.has_next() || now() >= end_) continue;
        visit(task, now() + (end_ - now()) / static_cast<double>(waiting--));
      }
    }
    if (const int left = attempts_left() + passed_over_; left > 0) {
      log(LogLevel::info, fmt::format("tuning had no time for {} of {} candidates", left, total_));
    }
  }

 private:
  /// A kernel that was timed, but whose pixels are yet to be explained.
  struct Suspect {
    const Attempt* attempt;
    double time;
    double difference;
  };

  enum class Verdict : std::uint8_t { cleared, wrong, no_time };

  [[nodiscard]] int attempts_left() const {
    std::size_t count = 0;
    for (const PendingTask& task : tasks_) count += task.attempts.size();
    return static_cast<int>(count);
  }

  [[nodiscard]] bool is_exact(const PendingTask& task) const {
    return must_be_identical(*task.fusion, context_.abilities());
  }

  void tell_progress() const {
    if (options_.progress) options_.progress(total_ - attempts_left(), total_);
  }

  [[nodiscard]] double reference_allowance(const kernel::Fusion& fusion) const {
    return fusion.conditions.reproducible ? HUGE_VAL : std::clamp((end_ - now()) / 8, 1e5, 1e6);
  }

  void visit(PendingTask& task, double deadline) {
    const auto give_up = [&](std::string_view reason) {
      warn("{} is not tuned: {}", task.name(), reason);
      task.attempts.clear();
      tell_progress();
    };
    if (!task.reference.program) return give_up(task.reference.error);
    try {
      judge(task, try_until(task, deadline));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::out_of_memory && error.kind() != ErrorKind::limit) throw;
      give_up(error.what());
    }
  }

  std::vector<Suspect> try_until(PendingTask& task, double deadline) {
    const auto bytes = static_cast<std::uint64_t>(planner::bytes_moved(*task.fusion));
    Testbed bed(context_, *task.fusion, sets_beyond_cache(context_.abilities(), bytes));
    bed.expect(*task.reference.program, reference_allowance(*task.fusion));
    std::vector<Suspect> suspects;
    do {
      const auto [attempt, built] = std::move(task.attempts.front());
      task.attempts.pop_front();
      if (built.program) try_twice(task, *attempt, bed, *built.program, suspects);
      if (!built.program) drop(task, *attempt, "it does not build: " + built.error);
      tell_progress();
    } while (task.has_next() && now() < deadline);
    return suspects;
  }

  /// A variant is dropped for good, so one failed call is not held against it.
  void try_twice(const PendingTask& task, const Attempt& attempt, Testbed& bed, const kernel::Program& program,
                 std::vector<Suspect>& suspects) {
    for (bool is_last = false;; is_last = true) {
      try {
        return try_one(task, attempt, bed, program, suspects);
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::device) throw;
        try {
          bed.queue().wait();
        } catch (const Error&) {
          drop(task, attempt, fmt::format("it takes the device with it: {}", error.what()));
          throw Error(error);
        }
        if (is_last) return drop(task, attempt, fmt::format("it does not run: {}", error.what()));
      }
    }
  }

  void try_one(const PendingTask& task, const Attempt& attempt, Testbed& bed, const kernel::Program& program,
               std::vector<Suspect>& suspects) {
    constexpr double slow = 50e3;
    Testbed::Loaded kernel = bed.load(program);
    const double rival = best_with_same_storages(task, attempt.trial);
    const double forecast = bed.forecast(kernel);
    // The planner never takes it over its rival, so a rough time will do, unchecked.
    if (forecast > slow && forecast > 4 * rival) return record(task, attempt, forecast);
    if (forecast > slow && 2 * forecast > end_ - now()) {
      ++passed_over_;
      return;
    }

    const Difference difference = bed.check(kernel);
    Stopwatch watch(bed.queue(), static_cast<int>(kernel.sets.size()), [&](int set) { bed.launch(kernel, set); });
    // Other work on the machine only ever adds time, so the shortest round counts.
    const double rough = watch.estimate();
    const double time = rough > slow ? rough : watch.rounds(rough > 2 * rival ? 1 : 3).front();
    if (is_exact(task) ? difference.largest == 0 : difference.tolerable) return record(task, attempt, time);
    suspects.push_back({&attempt, time, difference.largest});
  }

  /// Later stages, such as a gain, may magnify what a variant is allowed to be off by. A suspect is therefore cleared
  /// if its core stage, run without them, differs from the reference but stays within tolerance.
  void judge(const PendingTask& task, const std::vector<Suspect>& suspects) {
    const FusionPtr core = suspects.empty() || is_exact(task) ? nullptr : up_to_core(*task.fusion);
    const auto verdicts = core ? try_core(core, suspects) : std::vector(suspects.size(), Verdict::wrong);
    for (std::size_t index = 0; const auto& [attempt, time, difference] : suspects) {
      const Verdict verdict = verdicts[index++];
      if (verdict == Verdict::cleared) record(task, *attempt, time);
      if (verdict == Verdict::wrong) drop(task, *attempt, fmt::format("its pixels are off by up to {:g}", difference));
      if (verdict == Verdict::no_time) ++passed_over_;
    }
  }

  std::vector<Verdict> try_core(const FusionPtr& core, const std::vector<Suspect>& suspects) {
    const std::vector<kernel::Candidate> candidates = kernel::candidates_for(*core, context_.abilities());
    std::vector<Verdict> verdicts(suspects.size(), Verdict::no_time);
    if (now() >= end_) return verdicts;
    const Build reference = build_reference(context_, core);
    std::vector<Build> builds(suspects.size());
    compile_in_parallel(context_, builds.size(), [&](std::size_t index) {
      if (now() >= end_) return;
      verdicts[index] = Verdict::wrong;
      const Attempt& attempt = *suspects[index].attempt;
      const auto same = std::ranges::find(candidates, attempt.trial.variant,
                                          [](const kernel::Candidate& candidate) { return candidate.variant.name; });
      std::vector<Storage> storages(attempt.storages.begin(), attempt.storages.begin() + std::ssize(core->reads()));
      storages.push_back(Storage::buffer);
      if (same != candidates.end()) builds[index] = build(context_, core, *same, storages);
    });

    if (!reference.program) return verdicts;
    Testbed bed(context_, *core, 1);
    bed.expect(*reference.program, reference_allowance(*core));
    for (std::size_t index = 0; index < suspects.size(); ++index) {
      if (!builds[index].program) continue;
      Testbed::Loaded kernel = bed.load(*builds[index].program);
      const Difference difference = bed.check(kernel);
      if (difference.tolerable && difference.largest > 0) verdicts[index] = Verdict::cleared;
    }
    return verdicts;
  }

  [[nodiscard]] double best_with_same_storages(const PendingTask& task, const planner::Trial& trial) const {
    double best = HUGE_VAL;
    const auto timings = found_.find(task.job.signature);
    if (timings == found_.end()) return best;
    for (const auto& [other, time] : timings->second) {
      if (other.read == trial.read && other.write == trial.write) best = std::min(best, time);
    }
    return best;
  }

  void record(const PendingTask& task, const Attempt& attempt, double time) {
    const auto& [variant, read, write] = attempt.trial;
    log(LogLevel::debug,
        fmt::format("{}: {}, {} to {}: {:.1f} us", task.name(), variant, to_string(read), to_string(write), time));
    found_[task.job.signature][attempt.trial] = std::ceil(time * 1000) / 1000;
  }

  void drop(const PendingTask& task, const Attempt& attempt, std::string_view reason) {
    found_[task.job.signature][attempt.trial] = HUGE_VAL;
    warn("{}: tuning drops the variant {} from {} to {}, because {}", task.name(), attempt.trial.variant,
         to_string(attempt.trial.read), to_string(attempt.trial.write), reason);
  }

  backend::Context& context_;
  std::vector<PendingTask> tasks_;
  const TuneOptions& options_;
  planner::Records& found_;
  double end_;
  int total_;
  int passed_over_ = 0;
};

}  // namespace

void precompile(backend::Context& context, const std::vector<Task>& tasks) {
  std::vector<PendingTask> pending(tasks.begin(), tasks.end());
  build_all(context, pending);
}

void measure(backend::Context& context, const std::vector<Task>& tasks, const TuneOptions& options,
             planner::Records& found) {
  if (tasks.empty()) return;
  // Two tuners on one device would time each other.
  static std::mutex mutex;
  static std::map<const backend::Context*, std::recursive_mutex> tuning;
  std::unique_lock lock(mutex);
  std::recursive_mutex& device = tuning[&context];
  lock.unlock();
  const std::lock_guard alone(device);
  Tuner(context, tasks, options, found).run();
}

planner::Records tune(backend::Context& context, const planner::Outline& outline, const planner::Records& known,
                      const TuneOptions& options) {
  planner::Records found;
  try {
    measure(context, list_tasks(outline, known, context.abilities()), options, found);
  } catch (...) {
    save_records(found, context.abilities());  // So that the next process steers clear of what lost the device.
    throw;
  }
  save_records(found, context.abilities());
  return found;
}

}  // namespace texflow::tuning
