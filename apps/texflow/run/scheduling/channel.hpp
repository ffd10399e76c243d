#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace texflow::command {

/// A queue between threads.
template <class Item>
class Channel {
 public:
  using Deadline = std::optional<std::chrono::steady_clock::time_point>;

  explicit Channel(std::size_t capacity = SIZE_MAX) : capacity_(capacity) {}

  /// Waits for room.
  void push(Item item) {
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return items_.size() < capacity_; });
    items_.push_back(std::move(item));
    has_item_.notify_one();
  }

  /// Nothing if it is empty and either closed or past the deadline.
  std::optional<Item> pop(Deadline deadline = {}) {
    std::unique_lock lock(mutex_);
    const auto ready = [&] { return !items_.empty() || closed_; };
    if (deadline) {
      has_item_.wait_until(lock, *deadline, ready);
    } else {
      has_item_.wait(lock, ready);
    }
    if (items_.empty()) return std::nullopt;
    std::optional<Item> item(std::move(items_.front()));
    items_.pop_front();
    has_room_.notify_one();
    return item;
  }

  [[nodiscard]] bool is_full() const {
    const std::lock_guard lock(mutex_);
    return items_.size() >= capacity_;
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    has_item_.notify_all();
  }

 private:
  std::size_t capacity_;
  std::deque<Item> items_;
  bool closed_ = false;
  mutable std::mutex mutex_;
  std::condition_variable has_item_;
  std::condition_variable has_room_;
};

}  // namespace texflow::command
