// A copy within host memory, shared among threads in pieces.
#pragma once

#include <atomic>
#include <memory>
#include <texflow/view.hpp>
#include <thread>
#include <vector>

namespace texflow::backend {

/// Threads take its pieces in order.
class HostCopy {
 public:
  /// Around the caches is for memory that a device reads next, which is slow to fetch from the cores.
  enum class Route : std::uint8_t { through_caches, around_caches };

  HostCopy(const View& from, const View& to, Route route);

  [[nodiscard]] int count() const { return static_cast<int>(done_.size()); }
  [[nodiscard]] int top(int piece) const { return std::min(piece * rows_, from_.size().height); }
  [[nodiscard]] bool is_done(int piece) const { return done_[piece].load(std::memory_order_acquire); }

  /// The source holds the first `pieces` now.
  void offer(int pieces) { offered_ = pieces; }
  bool copy_one();
  /// It spins, since the link brings the next piece sooner than a thread wakes.
  void copy_all();
  /// Lets no more pieces be taken, and waits for those that were.
  void close();

 private:
  View from_;
  View to_;
  Route route_;
  std::size_t row_bytes_;
  int rows_;
  std::atomic<int> offered_ = 0;
  std::atomic<int> next_ = 0;
  std::vector<std::atomic<bool>> done_;
};

/// Threads that join the latest copy. Waking takes a good part of a copy's time, so nobody waits for one that is late,
/// and they stay awake for a moment after each.
class Copiers {
 public:
  explicit Copiers(std::size_t count);
  ~Copiers();
  Copiers(const Copiers&) = delete;
  Copiers& operator=(const Copiers&) = delete;

  void join(std::shared_ptr<HostCopy> copy);

 private:
  void serve();

  std::atomic<std::shared_ptr<HostCopy>> latest_;  ///< Null ends the threads.
  std::atomic<int> round_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace texflow::backend
