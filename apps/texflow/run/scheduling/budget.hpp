#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

namespace texflow::command {

/// Bytes that threads borrow, first come first served. A request for more than there is waits until it is alone.
class Budget {
 public:
  struct Repay {
    std::uint64_t bytes;
    void operator()(Budget* budget) const {
      const std::lock_guard lock(budget->mutex_);
      budget->lent_ -= bytes;
      budget->changed_.notify_all();
    }
  };
  using Loan = std::unique_ptr<Budget, Repay>;

  explicit Budget(std::uint64_t bytes) : total_(bytes) {}

  [[nodiscard]] std::uint64_t total() const { return total_; }

  /// A thread that has loans already must repay them in `before_waiting`, or all threads might wait for each other.
  [[nodiscard]] Loan borrow(std::uint64_t bytes, const std::function<void()>& before_waiting = {}) {
    std::unique_lock lock(mutex_);
    if (before_waiting && (tickets_ != served_ || lent_ + bytes > total_)) {
      lock.unlock();
      before_waiting();
      lock.lock();
    }
    const std::uint64_t ticket = tickets_++;
    changed_.wait(lock, [&] { return ticket == served_ && (lent_ == 0 || lent_ + bytes <= total_); });
    ++served_;
    lent_ += bytes;
    changed_.notify_all();
    return {this, Repay{bytes}};
  }

 private:
  std::uint64_t total_;
  std::uint64_t lent_ = 0;
  std::uint64_t tickets_ = 0;
  std::uint64_t served_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace texflow::command
