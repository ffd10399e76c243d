#include "runtime/backend/staging/host_copy.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <chrono>
#include <cstring>

#include "runtime/core/host_rows.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/view_layout.hpp"

namespace texflow::backend {
namespace {

constexpr std::size_t piece_bytes = std::size_t{256} << 10;

void copy_around_caches(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::size_t done = 0;
#ifdef __SSE2__
  using Vector = __m128i;
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % sizeof(Vector));
  std::memcpy(to, from, done);
  for (; done + sizeof(Vector) <= bytes; done += sizeof(Vector)) {
    _mm_stream_si128(reinterpret_cast<Vector*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const Vector*>(from + done)));
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

}  // namespace

HostCopy::HostCopy(const View& from, const View& to, Route route)
    : from_(from),
      to_(to),
      route_(route),
      row_bytes_(row_bytes(from.size(), from.format())),
      rows_(static_cast<int>(std::max<std::size_t>(piece_bytes / row_bytes_, 1))),
      done_(divide_up(from.size().height, rows_)) {}

bool HostCopy::copy_one() {
  int piece = next_;
  if (piece >= offered_ || !next_.compare_exchange_strong(piece, piece + 1)) return false;
  const bool packed = from_.pitch() == row_bytes_ && to_.pitch() == row_bytes_;
  const int step = packed ? top(piece + 1) - top(piece) : 1;
  constexpr std::size_t shortest_streamed = 2048;  // Each run ends with a wait for its stores.
  const bool streams = route_ == Route::around_caches && step * row_bytes_ >= shortest_streamed;
  for (int y = top(piece); y < top(piece + 1); y += step) {
    if (streams) copy_around_caches(host_row(to_, y), host_row(from_, y), step * row_bytes_);
    if (!streams) std::memcpy(host_row(to_, y), host_row(from_, y), step * row_bytes_);
  }
  done_[piece].store(true, std::memory_order_release);
  return true;
}

void HostCopy::copy_all() {
  while (next_ < count()) {
    if (!copy_one()) std::this_thread::yield();
  }
}

void HostCopy::close() {
  for (int piece = next_.exchange(count()) - 1; piece >= 0; --piece) {
    while (!is_done(piece)) std::this_thread::yield();
  }
}

Copiers::Copiers(std::size_t count) {
  try {
    while (threads_.size() < count) threads_.emplace_back([this] { serve(); });
  } catch (...) {
    join(nullptr);
    throw;
  }
}

Copiers::~Copiers() { join(nullptr); }

void Copiers::join(std::shared_ptr<HostCopy> copy) {
  latest_ = std::move(copy);
  ++round_;
  round_.notify_all();
}

void Copiers::serve() {
  constexpr std::chrono::microseconds awake{500};
  for (int seen = 0;;) {
    round_.wait(seen);
    seen = round_;
    const std::shared_ptr<HostCopy> copy = latest_;
    if (!copy) return;
    copy->copy_all();
    const auto end = std::chrono::steady_clock::now() + awake;
    while (round_ == seen && std::chrono::steady_clock::now() < end) std::this_thread::yield();
  }
}

}  // namespace texflow::backend
