#include "runtime/system/core_pool.hpp"

#include <iterator>

namespace texflow {

CorePool::Tasks::Tasks(CorePool& pool, std::size_t count, std::function<void(std::size_t)> work)
    : work_(std::move(work)) {
  std::vector<std::packaged_task<void()>> tasks;
  for (std::size_t index = 0; index < count; ++index) {
    ends_.push_back(tasks.emplace_back([this, index] { work_(index); }).get_future());
  }
  std::unique_lock lock(pool.mutex_);
  pool.waiting_.insert(pool.waiting_.end(), std::move_iterator(tasks.begin()), std::move_iterator(tasks.end()));
  lock.unlock();
  pool.filled_.notify_all();
}

CorePool::Tasks::~Tasks() {
  for (const std::future<void>& end : ends_) {
    if (end.valid()) end.wait();
  }
}

std::size_t CorePool::Tasks::wait_for(std::size_t count) {
  if (count > done_) ends_[count - 1].wait();  // Sleeps once, and not for each.
  const auto is_next_done = [&] { return ends_[done_].wait_for(std::chrono::seconds(0)) == std::future_status::ready; };
  while (done_ < count || (done_ < ends_.size() && is_next_done())) ends_[done_++].get();
  return done_;
}

CorePool::CorePool(std::size_t threads) {
  while (threads_.size() < threads) threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
}

void CorePool::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (filled_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
    std::packaged_task<void()> task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace texflow
