#include "runtime/planner/choice.hpp"

#include <algorithm>
#include <cmath>

namespace texflow::planner {
namespace {

struct Cost {
  double time = HUGE_VAL;
  int candidate = 0;
  bool measured = false;
};

/// The cheapest way to run one job for each combination of storages.
class JobCosts {
 public:
  JobCosts(const Job& job, const Rules& rules, const Records& records, const std::string& forced_variant)
      : job_(job),
        rules_(rules),
        shares_(read_shares(*job.fusion)),
        interpolates_(job.fusion->terms.front().traits.can_interpolate) {
    for (int index = 0; index < std::ssize(job.candidates); ++index) {
      if (job.candidates[index].variant.name == forced_variant) forced_ = index;
    }
    if (const auto found = records.find(job.signature); found != records.end()) timings_ = &found->second;
  }

  Cost cost(const std::vector<Storage>& storages) {
    const auto [entry, is_new] = known_.try_emplace(storages);
    if (!is_new) return entry->second;
    Cost best;
    // The best of a few other variants says nothing against a default that tuning did not get to.
    const bool comparable = was_tried(usual_candidate(storages), storages);
    for (int index = 0; comparable && index < std::ssize(job_.candidates); ++index) {
      const double time = forced_ < 0 || forced_ == index ? measured_time(index, storages) : HUGE_VAL;
      if (time < best.time) best = {time, index, true};
    }
    return entry->second = best.measured ? best : estimate(storages);
  }

 private:
  /// Reads from several storages cost the mean of what each was measured at, by their bytes.
  [[nodiscard]] double measured_time(int candidate, const std::vector<Storage>& storages) const {
    double time = 0;
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      const auto found =
          timings_->find({job_.candidates[candidate].variant.name, storages[i], written_as(storages.back())});
      if (found == timings_->end()) return HUGE_VAL;
      time += found->second * shares_[i];
    }
    return time;
  }

  /// Whether the variant has failed with any storages.
  [[nodiscard]] bool has_failed(int candidate) const {
    const auto failed = [&](const auto& timing) {
      return timing.first.variant == job_.candidates[candidate].variant.name && std::isinf(timing.second);
    };
    return timings_ != nullptr && std::any_of(timings_->begin(), timings_->end(), failed);
  }

  [[nodiscard]] bool was_tried(int candidate, const std::vector<Storage>& storages) const {
    return timings_ != nullptr && std::all_of(storages.begin(), storages.end() - 1, [&](Storage read) {
             return timings_->contains({job_.candidates[candidate].variant.name, read, written_as(storages.back())});
           });
  }

  /// The time on buffers. The records may lack these storages, since tuning ran out of time or was held to others;
  /// what they have then sets the scale, with a margin in favour of what was really measured.
  [[nodiscard]] double base_time(kernel::Pattern pattern) const {
    constexpr double margin = 1.25;
    double best = HUGE_VAL;
    if (timings_ != nullptr) {
      for (const auto& [trial, time] : *timings_) {
        std::vector<Storage> storages(shares_.size(), trial.read);
        storages.push_back(trial.write);
        best = std::min(best, margin * time / rules_.factor(*job_.fusion, pattern, storages));
      }
    }
    return std::isinf(best) ? rules_.usual_time(*job_.fusion) : best;
  }

  /// The first that has not failed. On a texture that can interpolate, one that does so comes before it.
  [[nodiscard]] int usual_candidate(const std::vector<Storage>& storages) const {
    if (forced_ >= 0) return forced_;
    int usual = -1;
    for (int index = 0; index < std::ssize(job_.candidates); ++index) {
      if (has_failed(index)) continue;
      if (usual < 0) usual = index;
      if (storages.front() == Storage::buffer) break;
      const kernel::Candidate& candidate = job_.candidates[index];
      if (candidate.variant.pattern == kernel::Pattern::sample && !candidate.general && interpolates_) return index;
    }
    return std::max(usual, 0);
  }

  [[nodiscard]] Cost estimate(const std::vector<Storage>& storages) const {
    const int candidate = usual_candidate(storages);
    // The rules hold for the default variant, and say nothing of how others compare with it.
    const kernel::Pattern pattern = job_.candidates[std::max(forced_, 0)].variant.pattern;
    constexpr double last_resort = 1e6;  // What was tried and has no time has failed.
    return {base_time(pattern) * rules_.factor(*job_.fusion, pattern, storages) *
                (was_tried(candidate, storages) ? last_resort : 1),
            candidate, false};
  }

  const Job& job_;
  const Rules& rules_;
  std::vector<double> shares_;
  bool interpolates_;  ///< Whether a texture of the first image read could.
  int forced_ = -1;
  const Timings* timings_ = nullptr;
  std::map<std::vector<Storage>, Cost> known_;
};

/// Starts from buffers, and gives each image in turn the storage that is best for the kernels that write and read it.
/// A kernel's cost is close to the sum of what its reads and its write cost, so no later choice undoes an earlier one.
class Chooser {
 public:
  Chooser(const Outline& outline, const Rules& rules, const Records& records, const std::string& forced_variant)
      : outline_(outline), rules_(rules), touching_(outline.images.size()) {
    for (const Job& job : outline.jobs) jobs_.emplace_back(job, rules, records, forced_variant);
    for (const Launch& launch : outline.launches) {
      for (const int image : launch.images) touching_[image].push_back(&launch);
    }
    for (const StoredImage& image : outline.images) storages_.push_back(image.storages.front());
  }

  Choices run() {
    for (std::size_t image = 0; image < storages_.size(); ++image) choose_storage(image);
    Choices best{.storages = storages_};
    for (const Launch& launch : outline_.launches) {
      const Cost chosen = cost(launch);
      best.candidates.push_back(chosen.candidate);
      best.measured.push_back(chosen.measured ? chosen.time : 0);
    }
    return best;
  }

 private:
  Cost cost(const Launch& launch) {
    scratch_.clear();
    for (const int image : launch.images) scratch_.push_back(storages_[image]);
    return jobs_[launch.job].cost(scratch_);
  }

  [[nodiscard]] double transfer_cost(std::size_t index) const {
    const StoredImage& image = outline_.images[index];
    const bool crosses = !image.in_place && (image.input >= 0 || image.output >= 0);
    return crosses && backend::is_tiled(storages_[index]) ? rules_.tiling_time(image.size, image.format) : 0;
  }

  void choose_storage(std::size_t image) {
    // A smaller gain is noise, and buffers, which come first, need no texture objects.
    constexpr double worthwhile = 0.99;
    Storage best = storages_[image];
    double best_time = HUGE_VAL;
    for (const Storage storage : outline_.images[image].storages) {
      storages_[image] = storage;
      double time = transfer_cost(image);
      for (const Launch* launch : touching_[image]) time += cost(*launch).time;
      if (time >= best_time * worthwhile) continue;
      best = storage;
      best_time = time;
    }
    storages_[image] = best;
  }

  const Outline& outline_;
  const Rules& rules_;
  std::vector<JobCosts> jobs_;
  std::vector<std::vector<const Launch*>> touching_;
  std::vector<Storage> storages_;
  std::vector<Storage> scratch_;
};

}  // namespace

Choices choose(const Outline& outline, const Rules& rules, const Records& records, const std::string& forced_variant) {
  return Chooser(outline, rules, records, forced_variant).run();
}

}  // namespace texflow::planner
