// libjpeg, with its errors as exceptions. It frees all its memory with its state, so unwinding through it is safe.
#pragma once

#include <cstdio>  // jpeglib.h needs FILE.
#include <string>

#include "runtime/io/bytes.hpp"

extern "C" {
#include <jpeglib.h>
}

namespace texflow::io {

/// A JPEG file whose header has been read. Whatever costs pixels throws, even where libjpeg would only warn.
class JpegSource {
 public:
  explicit JpegSource(ByteSpan file);
  ~JpegSource() { jpeg_destroy_decompress(&info); }
  JpegSource(const JpegSource&) = delete;
  JpegSource& operator=(const JpegSource&) = delete;

  /// What libjpeg has not read yet.
  [[nodiscard]] ByteSpan rest() const { return {info.src->next_input_byte, info.src->bytes_in_buffer}; }

  jpeg_decompress_struct info{};
  std::string warning;  ///< The first harmless one.

 private:
  void on_warning();

  ByteSpan file_;
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
};

/// The text of libjpeg's last error or warning.
std::string jpeg_message(j_common_ptr info);

}  // namespace texflow::io
