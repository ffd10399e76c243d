#pragma once

#include <functional>

#include "apps/bench/results/results.hpp"

namespace texflow::bench {

/// Microseconds by the host's clock.
double wall_time(const std::function<void()>& work);

/// How the work on one queue is timed.
struct Clock {
  std::string method;
  std::function<void()> wait;
  /// Microseconds that the work queued by the argument takes.
  std::function<double(const std::function<void()>&)> time;
  int most_calls = 256;  ///< That `time` can take at once.
};

/// Times everything between two waits.
Clock wall_clock(const std::function<void()>& wait);

/// The time of one call, from several rounds of many; slow calls get fewer. `queue` is given the index of a set of
/// buffers, each in turn, starting with 0.
Timing time_calls(const Clock& clock, int sets, const std::function<void(int set)>& queue);

}  // namespace texflow::bench
