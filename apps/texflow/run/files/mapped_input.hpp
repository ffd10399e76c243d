#pragma once

#include <filesystem>
#include <texflow/files.hpp>

namespace texflow::command {

/// A mapped file that cannot end the process. Where it has been cut short or its disk fails, it reads as zeros.
class MappedInput {
 public:
  explicit MappedInput(const std::filesystem::path& path);
  ~MappedInput();
  MappedInput(const MappedInput&) = delete;
  MappedInput& operator=(const MappedInput&) = delete;

  [[nodiscard]] const MappedFile& file() const { return file_; }
  /// Whether it has given such zeros.
  [[nodiscard]] bool has_failed() const;

 private:
  MappedFile file_;
  std::size_t slot_ = 0;
};

}  // namespace texflow::command
