#include "apps/bench/measure/clock.hpp"

#include <algorithm>
#include <chrono>

namespace texflow::bench {

double wall_time(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

Clock wall_clock(const std::function<void()>& wait) {
  return {.method = "Wall time of many queued runs between two waits",
          .wait = wait,
          .time = [wait](const std::function<void()>& queue) {
            wait();
            return wall_time([&] {
              queue();
              wait();
            });
          }};
}

Timing time_calls(const Clock& clock, int sets, const std::function<void(int set)>& queue) {
  constexpr double round_time = 4e3;
  constexpr double slow_time = 20e3;
  constexpr double very_slow_time = 500e3;
  int next = 0;
  const auto queue_calls = [&](int count) {
    for (int i = 0; i < count; ++i) queue(next++ % sets);
  };
  const auto wall_time_of = [&](int count) { return wall_clock(clock.wait).time([&] { queue_calls(count); }) / count; };

  // The first call may compile, and the first use of a buffer may map it or make a texture of it.
  const double first = wall_time_of(1);
  const double second = wall_time_of(1);
  if (second > very_slow_time) return Timing::of({std::min(first, second)});
  const bool slow = second > slow_time;
  wall_time_of(sets);
  const double estimate = slow ? second : wall_time_of(4);

  const int calls = std::clamp(static_cast<int>(round_time / estimate), 1, clock.most_calls);
  std::vector<double> samples(slow ? 3 : 7);
  for (double& sample : samples) sample = clock.time([&] { queue_calls(calls); }) / calls;
  return Timing::of(samples);
}

}  // namespace texflow::bench
