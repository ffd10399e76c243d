// libjpeg, with its errors as exceptions. It frees all its memory with its state, so unwinding through it is safe.
#pragma once

#include <cstdio>  // jpeglib.h needs FILE.
#include <string>

#include "runtime/io/containers/bytes.hpp"

extern "C" {
#include <jpeglib.h>
}

namespace texflow::io {

/// A JPEG file whose header has been read. Whatever costs pixels throws, even where libjpeg would only warn.
class JpegSource {
 public:
  /// Only one that `judges` looks into spare bytes within a scan.
  explicit JpegSource(ByteSpan file, bool judges = true);
  ~JpegSource() { jpeg_destroy_decompress(&info); }
  JpegSource(const JpegSource&) = delete;
  JpegSource& operator=(const JpegSource&) = delete;

  /// What libjpeg has not read yet.
  [[nodiscard]] ByteSpan rest() const { return {info.src->next_input_byte, info.src->bytes_in_buffer}; }

  /// After the last row. Throws if a file without its end marker lacks a scan.
  void finish();

  jpeg_decompress_struct info{};
  std::string warning;  ///< The first harmless one.

 private:
  void on_warning();
  [[noreturn]] void raise();
  bool only_spare_bytes();

  ByteSpan file_;
  bool judges_;
  bool ended_ = false;  // Whether the file had no more bytes.
  std::optional<bool> padded_;
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
};

/// The text of libjpeg's last error or warning.
std::string jpeg_message(j_common_ptr info);

}  // namespace texflow::io
