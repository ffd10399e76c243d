// A driver moves ordinary host memory through pinned memory on one thread, at a fifth of the link's speed. This does
// it on several, piece by piece, while the link carries the pieces that are ready.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <texflow/view.hpp>

#include "runtime/backend/staging/host_copy.hpp"

namespace texflow::backend {

class Staging {
 public:
  /// A queue's copies between pinned and device memory.
  struct Link {
    std::function<void(const View& from, const View& to)> queue;
    std::function<void()> wait;
  };
  using Pin = std::function<std::shared_ptr<std::byte>(std::size_t bytes)>;

  explicit Staging(Pin pin) : pin_(std::move(pin)) {}

  /// Whether one view is in host memory, and large enough to repay waking the threads.
  static bool repays(const View& from, const View& to);

  /// Copies and waits, or returns false at once if another thread is staging, and so has the link busy.
  bool copy(const View& from, const View& to, const Link& link);

  /// Gives back the pinned memory and the threads.
  void release();

 private:
  void upload(const View& host, const View& pinned, const View& device, const Link& link);
  void download(const View& device, const View& pinned, const View& host, const Link& link);

  Pin pin_;
  std::mutex mutex_;
  std::shared_ptr<std::byte> pinned_;
  std::size_t capacity_ = 0;
  std::unique_ptr<Copiers> copiers_;
};

}  // namespace texflow::backend
