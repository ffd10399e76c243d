#include "runtime/planner/choice.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/core/numbers.hpp"

namespace texflow::planner {
namespace {

struct Cost {
  double time = HUGE_VAL;
  int candidate = 0;
  bool measured = false;
};

double image_bytes(const kernel::Term& term) {
  return static_cast<double>(pixel_count(term.size)) * pixel_bytes(term.format);
}

/// The cheapest way to run one job for each combination of storages.
class JobCosts {
 public:
  JobCosts(const Job& job, const Rules& rules, const Records& records, const std::string& forced_variant)
      : job_(job), rules_(rules), reads_(job.fusion->reads()) {
    for (int index = 0; index < std::ssize(job.candidates); ++index) {
      if (job.candidates[index].variant.name == forced_variant) forced_ = index;
    }
    if (const auto found = records.find(job.signature); found != records.end()) timings_ = &found->second;
    for (const int read : reads_) read_bytes_ += image_bytes(job.fusion->terms[read]);
  }

  Cost cost(const std::vector<Storage>& storages) {
    const auto [entry, is_new] = known_.try_emplace(storages);
    if (!is_new) return entry->second;
    Cost best;
    for (int index = 0; timings_ != nullptr && index < std::ssize(job_.candidates); ++index) {
      const double time = forced_ < 0 || forced_ == index ? measured_time(index, storages) : HUGE_VAL;
      if (time < best.time) best = {time, index, true};
    }
    return entry->second = best.measured ? best : estimate(storages);
  }

 private:
  /// Reads from several storages cost the mean of what each was measured at, by their bytes.
  [[nodiscard]] double measured_time(int candidate, const std::vector<Storage>& storages) const {
    double time = 0;
    for (std::size_t i = 0; i < reads_.size(); ++i) {
      const auto found =
          timings_->find({job_.candidates[candidate].variant.name, storages[i], written_as(storages.back())});
      if (found == timings_->end()) return HUGE_VAL;
      time += found->second * image_bytes(job_.fusion->terms[reads_[i]]) / read_bytes_;
    }
    return time;
  }

  [[nodiscard]] bool has_failed(int candidate) const {
    const auto failed = [&](const auto& timing) {
      return timing.first.variant == job_.candidates[candidate].variant.name && std::isinf(timing.second);
    };
    return timings_ != nullptr && std::any_of(timings_->begin(), timings_->end(), failed);
  }

  [[nodiscard]] Cost estimate(const std::vector<Storage>& storages) const {
    int candidate = std::max(forced_, 0);
    while (forced_ < 0 && candidate + 1 < std::ssize(job_.candidates) && has_failed(candidate)) ++candidate;
    const auto& terms = job_.fusion->terms;
    double factor = rules_.write_factor(terms.back().format, storages.back()) - 1;
    for (std::size_t i = 0; i < reads_.size(); ++i) {
      const kernel::Term& read = terms[reads_[i]];
      kernel::Pattern pattern = job_.candidates[candidate].variant.pattern;
      if (pattern == kernel::Pattern::sample && !read.traits.can_interpolate) pattern = kernel::Pattern::gather;
      factor += rules_.read_factor(pattern, read.format, storages[i]) * image_bytes(read) / read_bytes_;
    }
    // Only the proportions between jobs matter; the scale is that of a fast card.
    constexpr double bytes_per_microsecond = 2e6;
    double time = (read_bytes_ + image_bytes(terms.back())) / bytes_per_microsecond * factor;
    // What tuning had no time for must not beat what it measured.
    for (const auto& [trial, measured] : timings_ != nullptr ? *timings_ : Timings{}) {
      if (std::isfinite(measured)) time = std::max(time, 2 * measured);
    }
    return {time, candidate, false};
  }

  const Job& job_;
  const Rules& rules_;
  std::vector<int> reads_;
  double read_bytes_ = 0;
  int forced_ = -1;
  const Timings* timings_ = nullptr;
  std::map<std::vector<Storage>, Cost> known_;
};

/// A kernel's cost is close to the sum of what its reads and its write cost, so improving one image at a time, from
/// each uniform start, finds the best graph or one very near it.
class Search {
 public:
  Search(const Outline& outline, const Rules& rules, const Records& records, const std::string& forced_variant)
      : outline_(outline), touching_(outline.images.size()) {
    for (const Job& job : outline.jobs) jobs_.emplace_back(job, rules, records, forced_variant);
    for (const Launch& launch : outline.launches) {
      for (const int image : launch.images) touching_[image].push_back(&launch);
    }
  }

  Choices run() {
    Choices best;
    double best_time = HUGE_VAL;
    for (const Storage start : backend::all_storages) {
      if (!start_from(start)) continue;
      for (bool improved = true; improved;) {
        improved = false;
        for (std::size_t image = 0; image < storages_.size(); ++image) improved = improve(image) || improved;
      }
      double time = 0;
      for (const Launch& launch : outline_.launches) time += cost(launch).time;
      if (best.storages.empty() || time < best_time * worthwhile) {
        best_time = time;
        best.storages = storages_;
      }
    }
    storages_ = best.storages;
    for (const Launch& launch : outline_.launches) {
      const Cost chosen = cost(launch);
      best.candidates.push_back(chosen.candidate);
      best.measured.push_back(chosen.measured ? chosen.time : 0);
    }
    return best;
  }

 private:
  /// A smaller gain is noise, and buffers, which come first, need no texture objects.
  static constexpr double worthwhile = 0.99;

  bool start_from(Storage start) {
    storages_.clear();
    for (const StoredImage& image : outline_.images) {
      storages_.push_back(std::count(image.storages.begin(), image.storages.end(), start) > 0 ? start
                                                                                              : image.storages.front());
    }
    return std::count(storages_.begin(), storages_.end(), start) > 0;
  }

  Cost cost(const Launch& launch) {
    scratch_.clear();
    for (const int image : launch.images) scratch_.push_back(storages_[image]);
    return jobs_[launch.job].cost(scratch_);
  }

  bool improve(std::size_t image) {
    const auto time_with = [&](Storage storage) {
      storages_[image] = storage;
      double time = 0;
      for (const Launch* launch : touching_[image]) time += cost(*launch).time;
      return time;
    };
    const Storage before = storages_[image];
    Storage best = before;
    double best_time = time_with(before);
    for (const Storage storage : outline_.images[image].storages) {
      const double time = time_with(storage);
      // Falling back to a buffer at no loss ends there, so the search cannot cycle.
      const bool better = storage == Storage::buffer ? time <= best_time : time < best_time * worthwhile;
      if (!better) continue;
      best = storage;
      best_time = time;
    }
    storages_[image] = best;
    return best != before;
  }

  const Outline& outline_;
  std::vector<JobCosts> jobs_;
  std::vector<std::vector<const Launch*>> touching_;
  std::vector<Storage> storages_;
  std::vector<Storage> scratch_;
};

}  // namespace

Choices choose(const Outline& outline, const Rules& rules, const Records& records, const std::string& forced_variant) {
  return Search(outline, rules, records, forced_variant).run();
}

}  // namespace texflow::planner
