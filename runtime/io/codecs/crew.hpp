#pragma once

#include <algorithm>
#include <optional>
#include <texflow/devices.hpp>

#include "runtime/system/core_pool.hpp"

namespace texflow::io {

/// The threads that work on one file. For a small one, that is the caller alone.
class Crew {
 public:
  explicit Crew(std::uint64_t wanted) : size_(std::clamp<std::uint64_t>(wanted, 1, usable_cores())) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Calls `work` for 0 to `count - 1`, and after each, in order and on this thread, `done`.
  void run(std::size_t count, const std::function<void(std::size_t)>& work,
           const std::function<void(std::size_t)>& done = {}) {
    std::optional<CorePool::Tasks> tasks;
    if (size_ > 1 && count > 1) {
      if (!pool_) pool_.emplace(size_);
      tasks.emplace(*pool_, count, work);
      if (!done) tasks->wait_for(count);
    }
    for (std::size_t index = 0; index < count; ++index) {
      tasks ? void(tasks->wait_for(index + 1)) : work(index);
      if (done) done(index);
    }
  }

 private:
  std::size_t size_;
  std::optional<CorePool> pool_;
};

}  // namespace texflow::io
