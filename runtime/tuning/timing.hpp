// Times device work with cold caches.
#pragma once

#include "runtime/backend/backend.hpp"

namespace texflow::tuning {

/// How many sets of images of this many bytes must be used in turn, so that none is still cached when its turn comes.
int sets_beyond_cache(const backend::Abilities& device, std::uint64_t bytes);

/// Times work that has run on each set before, and so allocates and compiles nothing.
class Stopwatch {
 public:
  /// `work` queues one call on the set of that number.
  Stopwatch(backend::Queue& queue, int sets, std::function<void(int set)> work)
      : queue_(queue), sets_(sets), work_(std::move(work)) {}

  /// Microseconds for one call: a rough figure, from a few.
  double estimate();
  /// Microseconds for one call, in each of several rounds of many calls. Sorted.
  std::vector<double> rounds(int count);

 private:
  double round(int calls);

  backend::Queue& queue_;
  int sets_;
  std::function<void(int set)> work_;
  int next_ = 0;
  double estimate_ = 0;
};

}  // namespace texflow::tuning
