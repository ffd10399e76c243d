#include "runtime/tuning/timing.hpp"

#include <algorithm>

#include "runtime/core/numbers.hpp"

namespace texflow::tuning {

int sets_beyond_cache(const backend::Abilities& device, std::uint64_t bytes) {
  // Images so small that these do not fill the cache take no longer than their launch.
  const std::uint64_t most = device.is_cpu() ? 4 : 24;
  const std::uint64_t affordable = device.info.memory_bytes / 8 / bytes;
  return static_cast<int>(std::clamp<std::uint64_t>(
      std::min(affordable, divide_up<std::uint64_t>(std::uint64_t{3} * device.cache_bytes, bytes)), 1, most));
}

double Stopwatch::round(int calls) {
  constexpr double clock_step = 0.001;
  const double total = queue_.time([&] {
    for (int call = 0; call < calls; ++call) work_(next_++ % sets_);
  });
  return std::max(total / calls, clock_step);
}

double Stopwatch::estimate() {
  constexpr double dominated_by_waiting = 200;
  if (estimate_ > 0) return estimate_;
  estimate_ = round(1);
  if (estimate_ < dominated_by_waiting) estimate_ = round(std::max(sets_, 4));
  return estimate_;
}

std::vector<double> Stopwatch::rounds(int count) {
  constexpr double round_time = 600;
  constexpr int most_calls = 48;
  const int calls = std::clamp(static_cast<int>(round_time / estimate()), 1, most_calls);
  std::vector<double> times(count);
  // A backend may run a round twice and time the second, so a fast round takes in every set.
  for (double& time : times) time = round(calls == 1 ? 1 : round_up(calls, sets_));
  std::ranges::sort(times);
  return times;
}

}  // namespace texflow::tuning
