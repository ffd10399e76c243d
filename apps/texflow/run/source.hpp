#pragma once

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

  /// Reads all of it and its header, once. This may give it a reason to be skipped.
  void load(const RunOptions& options);
  [[nodiscard]] ByteSpan bytes() const { return bytes_; }
  [[nodiscard]] const io::Contents& header() const { return header_; }
  /// The options with which decoding gives what the header says.
  [[nodiscard]] const io::DecodeOptions& decoding() const { return decoding_; }
  void drop_bytes() { bytes_ = Bytes(); }

 private:
  fs::path path_;
  Stamp stamp_;
  io::FileFormat format_ = io::FileFormat::jpeg;
  std::string reason_to_skip_;
  bool loaded_ = false;
  Bytes bytes_;
  io::DecodeOptions decoding_;
  io::Contents header_;
};

}  // namespace texflow::command
