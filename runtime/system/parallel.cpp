#include "runtime/system/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <thread>
#include <vector>

#include "runtime/core/numbers.hpp"

namespace texflow {

std::size_t usable_cores() {
  static const std::size_t quota = [] {
    std::size_t share = 0;
    std::size_t period = 0;
    const bool limited = std::ifstream("/sys/fs/cgroup/cpu.max") >> share >> period && period > 0;
    return limited ? divide_up(share, period) : SIZE_MAX;
  }();
  cpu_set_t allowed;
  const std::size_t cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
  return std::max<std::size_t>(std::min(cores, quota), 1);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t most_threads) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> others;  // Their destructors wait, even if `drain` throws here.
  for (std::size_t thread = 1; thread < std::min({count, most_threads, usable_cores()}); ++thread) {
    others.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (auto& other : others) other.get();
}

}  // namespace texflow
