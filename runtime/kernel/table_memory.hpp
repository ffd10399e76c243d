// The device memory for a plan's tables: what the host uploads, and what setups and copies fill.
#pragma once

#include "runtime/backend/backend.hpp"

namespace texflow::kernel {

class TableMemory {
 public:
  /// The memory stays for another plan, so that new plans allocate nothing.
  void forget();

  /// Makes the device hold the plan's `constants`, and after them `varying`, which it may swap for an older vector.
  /// It uploads only what changed.
  void hold(backend::Context& context, backend::Queue& queue, std::span<const std::byte> constants,
            std::vector<std::byte>& varying);
  void before_filling(backend::Context& context, backend::Queue& queue, std::size_t bytes);

  [[nodiscard]] void* uploaded() const { return uploaded_.memory.get(); }
  [[nodiscard]] void* filled() const { return filled_.memory.get(); }
  [[nodiscard]] bool is_empty() const { return !uploaded_.memory && !filled_.memory; }
  /// Adds the memory to `owners`. It then never gets other values, since a captured graph reads it.
  void share(std::vector<backend::Allocation>& owners);

 private:
  struct Buffer {
    backend::Allocation memory;
    std::size_t capacity = 0;
  };

  void replace(Buffer& buffer, backend::Context& context, backend::Queue& queue, std::size_t bytes);

  Buffer uploaded_;
  Buffer filled_;
  bool has_constants_ = false;
  bool has_varying_ = false;
  std::vector<std::byte> varying_;
  std::vector<backend::Allocation> retired_;  ///< Replaced during a capture, when nothing can be waited for.
};

}  // namespace texflow::kernel
