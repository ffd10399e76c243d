// From decoded pixels to the tensor.
#pragma once

#include "runtime/io/tensors/file_item.hpp"

namespace texflow::io {

/// One thread at a time may use it.
class ItemFilter {
 public:
  explicit ItemFilter(const Pipeline& pipeline) : device_(pipeline.device()), runner_(pipeline.runner()) {}

  /// Gives an error to each item that the pipeline refuses, and returns when every item's image is written.
  void run(std::span<FileItem> items, const Tensor& tensor);
  void wait() { runner_.wait(); }

 private:
  /// Returns whether it found an item to blame.
  bool run_or_split(std::span<FileItem* const> items, const Tensor& tensor);
  void fill_with_zeros(const View& view);

  Device device_;
  Runner runner_;
  Batch batch_;
  std::vector<std::byte> zeros_;
};

}  // namespace texflow::io
