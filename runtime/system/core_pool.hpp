#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <texflow/export.hpp>
#include <thread>
#include <vector>

namespace texflow {

/// Threads that take tasks in the order in which they came, so that the earliest of several calls ends first.
/// It is exported for our other libraries alone.
class TEXFLOW_API CorePool {
 public:
  /// Calls of `work` for 0 to `count - 1`. The destructor waits for them.
  class Tasks {
   public:
    Tasks(CorePool& pool, std::size_t count, std::function<void(std::size_t)> work);
    ~Tasks();
    Tasks(const Tasks&) = delete;
    Tasks& operator=(const Tasks&) = delete;

    /// Waits for the first `count`, and returns how many in a row are done. Throws what those threw.
    std::size_t wait_for(std::size_t count);

   private:
    std::function<void(std::size_t)> work_;
    std::vector<std::future<void>> ends_;
    std::size_t done_ = 0;
  };

  explicit CorePool(std::size_t threads);

  void run(std::size_t count, std::function<void(std::size_t)> work) {
    Tasks(*this, count, std::move(work)).wait_for(count);
  }

 private:
  void serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any filled_;
  std::deque<std::packaged_task<void()>> waiting_;
  std::vector<std::jthread> threads_;
};

}  // namespace texflow
