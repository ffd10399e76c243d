#include "runtime/io/interface/plain_images.hpp"

#include "runtime/core/errors.hpp"

namespace texflow::io {

void warn_of_losses(const std::vector<Loss>& losses, std::string_view doing) {
  for (const Loss& loss : losses) {
    if (loss.kind == Loss::Kind::content) warn("{} loses {}", doing, loss.what);
  }
}

Encoded encode_plain(const Image& image, const EncodeOptions& options) {
  // Scaled from 2^31, labels and counts would all be 0.
  if (depth_of(image.format()) == Depth::s32 && options.format != FileFormat::tiff) {
    fail(ErrorKind::unsupported, "{} cannot hold 32-bit integers; write TIFF, or convert the image to 8 or 16 bits",
         facts_of(options.format).name);
  }
  Encoded encoded = encode(contents_of(image), options);
  for (Loss& loss : encoded.losses) {
    if (options.lossless && loss.kind == Loss::Kind::depth) loss.kind = Loss::Kind::content;
  }
  return encoded;
}

}  // namespace texflow::io
