#pragma once

#include "apps/texflow/run/files/journal.hpp"
#include "apps/texflow/run/files/mapped_input.hpp"
#include "apps/texflow/run/options.hpp"

namespace texflow::command {

/// An input file, of which no more is read than is asked for.
class SourceFile {
 public:
  /// Looks at its first bytes. Throws if it cannot be read, or is named as an image and is none.
  explicit SourceFile(fs::path path);

  /// Why it is no image to filter. Empty if it is one, as far as has been read.
  [[nodiscard]] const std::string& reason_to_skip() const { return reason_to_skip_; }
  /// From before it was read.
  [[nodiscard]] Stamp stamp() const { return stamp_; }
  [[nodiscard]] io::FileFormat format() const { return format_; }

  /// Whether `load` maps it, and so takes no memory.
  [[nodiscard]] bool is_mapped(const RunOptions& options) const;
  /// Reads or maps all of it, and reads its header, once. This may give it a reason to be skipped.
  void load(const RunOptions& options);
  [[nodiscard]] ByteSpan bytes() const { return mapped_ ? mapped_->file().bytes() : bytes_; }
  [[nodiscard]] const io::Contents& header() const { return header_; }
  /// The options with which decoding gives what the header says.
  [[nodiscard]] const io::DecodeOptions& decoding() const { return decoding_; }
  void drop_bytes();
  /// Whether what was read from its mapping may not be one version of the file.
  [[nodiscard]] bool was_disturbed() const;

 private:
  fs::path path_;
  Stamp stamp_;
  io::FileFormat format_ = io::FileFormat::jpeg;
  std::string reason_to_skip_;
  bool loaded_ = false;
  Bytes bytes_;
  std::unique_ptr<MappedInput> mapped_;
  bool disturbed_ = false;
  io::DecodeOptions decoding_;
  io::Contents header_;
};

}  // namespace texflow::command
