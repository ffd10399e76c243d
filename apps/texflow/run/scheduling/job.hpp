// What the threads of a run share, and what they pass to each other.
#pragma once

#include <deque>
#include <mutex>
#include <optional>

#include "apps/texflow/run/files/destinations.hpp"
#include "apps/texflow/run/filtering/recipe.hpp"
#include "apps/texflow/run/outcomes/tally.hpp"
#include "apps/texflow/run/scheduling/budget.hpp"

namespace texflow::command {

/// One for each device. A thread borrows for a file before it borrows for pixels, and waits for nothing while it has
/// pixels, so threads cannot block each other for good.
struct Workshop {
  /// `memory` is its part of `max_memory`.
  Workshop(const RunOptions& given, const Device& own, const std::deque<Recipe>& by_pair, Destinations& places,
           Tally& shared, int thread_count, std::uint64_t memory)
      : options(given),
        device(own),
        recipes(by_pair),
        destinations(places),
        tally(shared),
        threads(thread_count),
        files(memory / 4),
        pixels(std::min(memory - files.total(), own.info().memory_bytes / 2)) {}

  const RunOptions& options;
  const Device& device;
  const std::deque<Recipe>& recipes;
  Destinations& destinations;
  Tally& tally;
  int threads;
  bool has_nvjpeg = false;
  Budget files;
  Budget pixels;
  std::mutex large_uploads;
};

/// An input that has been read and has outputs to be made.
struct Job {
  const Input& input;
  Budget::Loan loan;  ///< For the source's bytes.
  SourceFile source;
  /// Each with its place in `outcome.outputs` as `pair`.
  std::vector<Target> targets;
  std::uint64_t result_bytes = 0;  ///< Of the target without strips whose pixels take the most.
  Outcome outcome;
  std::optional<io::Contents> decoded;  ///< If that was done while the device started.

  /// Once it is decoded.
  void drop_bytes() {
    source.drop_bytes();
    loan.reset();
  }
};

using Jobs = std::vector<std::unique_ptr<Job>>;

}  // namespace texflow::command
