// stb_image, for the pixels of BMP, TGA and Radiance files.
#pragma once

#include "runtime/io/codecs/codec.hpp"

namespace texflow::io {

struct StbHeader {
  Size size;
  int channels = 0;
};
StbHeader stb_header(FileFormat format, ByteSpan file);

/// Fills an image of the file's size, of `u8` or for Radiance `f32`. Returns the bytes that it did not read.
ByteSpan stb_read(FileFormat format, ByteSpan file, Image& image);

}  // namespace texflow::io
