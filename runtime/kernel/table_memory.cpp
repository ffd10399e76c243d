#include "runtime/kernel/table_memory.hpp"

#include <bit>
#include <cstring>

#include "runtime/backend/transfer.hpp"

namespace texflow::kernel {

void TableMemory::forget() { has_constants_ = has_varying_ = false; }

void TableMemory::hold(backend::Context& context, backend::Queue& queue, std::span<const std::byte> constants,
                       std::vector<std::byte>& varying) {
  if (has_varying_ && varying.size() == varying_.size() &&
      (varying.empty() || std::memcmp(varying.data(), varying_.data(), varying.size()) == 0)) {
    return;
  }
  has_varying_ = false;
  if (const std::size_t bytes = constants.size() + varying.size(); bytes > 0) {
    // A capture runs nothing, so its tables go up beside it, into memory that no queued work reads.
    const bool capturing = queue.capturing();
    if (bytes > uploaded_.capacity || capturing) {
      has_constants_ = false;
      replace(uploaded_, context, queue, bytes);
    }
    const auto beside = capturing ? context.create_queue(backend::Ordering::independent) : nullptr;
    backend::Queue& uploading = beside ? *beside : queue;
    if (!has_constants_ && !constants.empty()) uploading.write(uploaded(), 0, constants);
    if (!varying.empty()) uploading.write(uploaded(), constants.size(), varying);
    if (beside) beside->wait();
  }
  varying_.swap(varying);
  has_constants_ = has_varying_ = true;
}

void TableMemory::before_filling(backend::Context& context, backend::Queue& queue, std::size_t bytes) {
  if (bytes > filled_.capacity) replace(filled_, context, queue, bytes);
}

void TableMemory::replace(Buffer& buffer, backend::Context& context, backend::Queue& queue, std::size_t bytes) {
  if (buffer.memory && queue.capturing()) {
    retired_.push_back(buffer.memory);
  } else if (buffer.memory && buffer.capacity > 0) {
    queue.wait_for_mark();
  }
  constexpr std::size_t smallest = 64 << 10;
  const std::size_t capacity = std::bit_ceil(std::max(bytes, smallest));
  buffer = {backend::allocate_bytes(context, capacity), capacity};
}

void TableMemory::share(std::vector<backend::Allocation>& owners) {
  owners.insert(owners.end(), retired_.begin(), retired_.end());
  retired_.clear();
  for (Buffer* buffer : {&uploaded_, &filled_}) {
    owners.push_back(buffer->memory);
    buffer->capacity = 0;
  }
}

}  // namespace texflow::kernel
