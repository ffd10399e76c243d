#pragma once

#include <texflow/files.hpp>

namespace texflow::io {

/// Gives back the memory of a mapped file behind one who walks through it.
class Trail {
 public:
  /// It does nothing without a file.
  explicit Trail(const MappedFile* file = nullptr) : file_(file) {}

  /// `place` is in the file, or at its end.
  void reach(const std::uint8_t* place) {
    if (file_ == nullptr) return;
    if (behind_ == nullptr || place < behind_) behind_ = place;
    if (place - behind_ < step) return;
    file_->release({behind_, place});
    behind_ = place;
  }

  static constexpr std::ptrdiff_t step = 4 << 20;

 private:
  const MappedFile* file_;
  const std::uint8_t* behind_ = nullptr;
};

}  // namespace texflow::io
