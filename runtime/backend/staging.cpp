#include "runtime/backend/staging.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <optional>
#include <texflow/drivers.hpp>
#include <tuple>

#include "runtime/core/layout.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/parallel.hpp"

namespace texflow::backend {
namespace {

constexpr std::size_t fewest_bytes = std::size_t{3} << 19;
constexpr std::size_t most_pinned = std::size_t{32} << 20;
constexpr std::size_t piece_bytes = std::size_t{256} << 10;
constexpr std::size_t most_pieces = 2 * most_pinned / piece_bytes + 1;

/// A dozen threads fill PCIe 5.
std::size_t helper_count() { return std::min<std::size_t>(usable_cores() - 1, 11); }

View rows_of(const View& view, int top, int end) { return view.roi({0, top, view.size().width, end - top}); }

/// A copy within host memory, of which threads take pieces in order.
class Pieces {
 public:
  Pieces(const View& from, const View& to)
      : from_(from),
        to_(to),
        row_bytes_(row_bytes(from.size(), from.format())),
        rows_(static_cast<int>(std::max<std::size_t>(piece_bytes / row_bytes_, 1))) {}

  [[nodiscard]] int count() const { return divide_up(from_.size().height, rows_); }
  [[nodiscard]] int top(int piece) const { return std::min(piece * rows_, from_.size().height); }
  [[nodiscard]] std::size_t helpers() const { return std::min<std::size_t>(helper_count(), count() / 2); }
  [[nodiscard]] bool is_done(int piece) const { return done_.at(piece).load(std::memory_order_acquire); }

  /// The source holds the first `pieces` now.
  void offer(int pieces) { offered_ = pieces; }
  void abandon() { next_ = count(); }

  bool copy_one() {
    int piece = next_;
    if (piece >= offered_ || !next_.compare_exchange_strong(piece, piece + 1)) return false;
    const bool packed = from_.pitch() == row_bytes_ && to_.pitch() == row_bytes_;
    const int step = packed ? top(piece + 1) - top(piece) : 1;
    for (int y = top(piece); y < top(piece + 1); y += step) std::memcpy(row(to_, y), row(from_, y), step * row_bytes_);
    done_.at(piece).store(true, std::memory_order_release);
    return true;
  }

  /// It spins, since the link brings the next piece sooner than a thread wakes.
  void copy_all() {
    while (next_ < count()) {
      if (!copy_one()) std::this_thread::yield();
    }
  }

 private:
  static std::byte* row(const View& view, int y) {
    return static_cast<std::byte*>(view.handle()) + view.offset() + view.pitch() * y;
  }

  View from_;
  View to_;
  std::size_t row_bytes_;
  int rows_;
  std::atomic<int> offered_ = 0;
  std::atomic<int> next_ = 0;
  std::array<std::atomic<bool>, most_pieces> done_{};
};

}  // namespace

bool Staging::repays(const View& from, const View& to) {
  const std::size_t row = row_bytes(from.size(), from.format());
  return (from.memory() == Memory::host) != (to.memory() == Memory::host) && row <= most_pinned &&
         row * from.size().height >= fewest_bytes && helper_count() > 0;
}

bool Staging::copy(const View& from, const View& to, const Link& link) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return false;
  const auto [width, height] = from.size();
  const std::size_t row = row_bytes(from.size(), from.format());
  const int rows = static_cast<int>(std::min<std::size_t>(height, most_pinned / row));
  if (!pinned_ || capacity_ < row * rows) {
    pinned_.reset();
    capacity_ = std::bit_ceil(row * rows);
    pinned_ = pin_(capacity_);
  }
  if (!pool_) pool_ = std::make_unique<CorePool>(helper_count());
  for (int top = 0; top < height;) {
    const int end = top + std::min(rows, height - top);
    const View pinned = View::host(pinned_.get(), {width, end - top}, from.format());
    if (from.memory() == Memory::host) {
      upload(rows_of(from, top, end), pinned, rows_of(to, top, end), link);
    } else {
      download(rows_of(from, top, end), pinned, rows_of(to, top, end), link);
    }
    top = end;
  }
  return true;
}

void Staging::release() {
  pinned_.reset();
  if (forked_from_devices()) std::ignore = pool_.release();  // A child would wait for threads that it does not have.
  pool_.reset();
}

void Staging::upload(const View& host, const View& pinned, const View& device, const Link& link) {
  Pieces pieces(host, pinned);
  pieces.offer(pieces.count());
  const CorePool::Tasks helpers(*pool_, pieces.helpers(), [&](std::size_t /*helper*/) { pieces.copy_all(); });
  // Each transfer costs a few microseconds, so pieces leave in fours.
  for (int sent = 0, ready = 0; sent < pieces.count();) {
    while (ready < pieces.count() && pieces.is_done(ready)) ++ready;
    if (ready >= std::min(sent + 4, pieces.count())) {
      const auto [top, end] = std::pair(pieces.top(sent), pieces.top(ready));
      link.queue(rows_of(pinned, top, end), rows_of(device, top, end));
      sent = ready;
    } else if (!pieces.copy_one()) {
      std::this_thread::yield();
    }
  }
  link.wait();
}

void Staging::download(const View& device, const View& pinned, const View& host, const Link& link) {
  Pieces pieces(pinned, host);
  const int stride = std::clamp(divide_up(pieces.count(), 4), 1, 12);
  std::optional<CorePool::Tasks> helpers;
  try {
    for (int first = 0; first < pieces.count(); first += stride) {
      const int last = std::min(first + stride, pieces.count());
      const auto [top, end] = std::pair(pieces.top(first), pieces.top(last));
      link.queue(rows_of(device, top, end), rows_of(pinned, top, end));
      // Not sooner, since the first wait is also for the kernels before it.
      if (first == stride) helpers.emplace(*pool_, pieces.helpers(), [&](std::size_t) { pieces.copy_all(); });
      link.wait();
      pieces.offer(last);
    }
  } catch (...) {
    pieces.abandon();
    throw;
  }
  pieces.copy_all();
}

}  // namespace texflow::backend
