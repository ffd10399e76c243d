#include "runtime/backend/staging/staging.hpp"

#include <algorithm>
#include <bit>
#include <texflow/drivers.hpp>
#include <tuple>

#include "runtime/core/host_rows.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/view_layout.hpp"
#include "runtime/system/parallel.hpp"

namespace texflow::backend {
namespace {

constexpr std::size_t fewest_bytes = std::size_t{3} << 19;
constexpr std::size_t most_pinned = std::size_t{32} << 20;

/// A dozen threads fill PCIe 5.
std::size_t helper_count() { return std::min<std::size_t>(usable_cores() - 1, 11); }

/// No thread touches the memory once this is gone, even after a failure.
class OpenCopy {
 public:
  OpenCopy(const View& from, const View& to, HostCopy::Route route)
      : copy(std::make_shared<HostCopy>(from, to, route)) {}
  ~OpenCopy() { copy->close(); }
  OpenCopy(const OpenCopy&) = delete;
  OpenCopy& operator=(const OpenCopy&) = delete;

  const std::shared_ptr<HostCopy> copy;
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
  if (!copiers_) copiers_ = std::make_unique<Copiers>(helper_count());
  for (int top = 0; top < height;) {
    const int count = std::min(rows, height - top);
    const View pinned = View::host(pinned_.get(), {width, count}, from.format());
    if (from.memory() == Memory::host) {
      upload(rows_of(from, top, count), pinned, rows_of(to, top, count), link);
    } else {
      download(rows_of(from, top, count), pinned, rows_of(to, top, count), link);
    }
    top += count;
  }
  return true;
}

void Staging::release() {
  pinned_.reset();
  if (forked_from_devices()) std::ignore = copiers_.release();  // A child would wait for threads that it does not have.
  copiers_.reset();
}

void Staging::upload(const View& host, const View& pinned, const View& device, const Link& link) {
  const OpenCopy open(host, pinned, HostCopy::Route::around_caches);
  HostCopy& pieces = *open.copy;
  pieces.offer(pieces.count());
  copiers_->join(open.copy);
  // Each transfer costs a few microseconds, so pieces leave in fours.
  for (int sent = 0, ready = 0; sent < pieces.count();) {
    while (ready < pieces.count() && pieces.is_done(ready)) ++ready;
    if (ready >= std::min(sent + 4, pieces.count())) {
      const int top = pieces.top(sent);
      const int count = pieces.top(ready) - top;
      link.queue(rows_of(pinned, top, count), rows_of(device, top, count));
      sent = ready;
    } else if (!pieces.copy_one()) {
      std::this_thread::yield();
    }
  }
  link.wait();
}

void Staging::download(const View& device, const View& pinned, const View& host, const Link& link) {
  const OpenCopy open(pinned, host, HostCopy::Route::through_caches);
  HostCopy& pieces = *open.copy;
  const int stride = std::clamp(divide_up(pieces.count(), 4), 1, 12);
  for (int first = 0; first < pieces.count(); first += stride) {
    const int last = std::min(first + stride, pieces.count());
    const int top = pieces.top(first);
    const int count = pieces.top(last) - top;
    link.queue(rows_of(device, top, count), rows_of(pinned, top, count));
    // Not sooner, since the first wait is also for the kernels before it.
    if (first == stride) copiers_->join(open.copy);
    link.wait();
    pieces.offer(last);
  }
  pieces.copy_all();
}

}  // namespace texflow::backend
