#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/meaning/fitting.hpp"

namespace texflow::io {
namespace {

void check_bands(const Frame& frame) {
  const Format format = band_format(frame);
  for (const Image& band : frame.bands) {
    require(!band.empty() && band.size() == frame.size && band.format() == format,
            "each band must be {} {}, as the image is", to_string(frame.size), to_string(format));
  }
}

}  // namespace

Losses check_encodable(const Contents& contents, const EncodeOptions& options) {
  Contents fitted = contents;
  Losses losses = all_losses(fitted);
  fit_header(fitted, options, losses);
  available_codec(options.format);
  return losses;
}

Encoded encode(const Contents& contents, const EncodeOptions& options) {
  Contents fitted = contents;
  for (std::size_t i = 0; i < fitted.frames.size(); ++i) {
    Frame& frame = fitted.frames[i];
    require(!frame.image.empty(), "the image is empty");
    adopt_pixels(fitted, i, frame.image.size(), frame.image.format());
    frame.band_count = static_cast<int>(frame.bands.size());
    frame.bands_before_alpha = std::clamp(frame.bands_before_alpha, 0, frame.band_count);
    check_bands(frame);
  }
  Encoded encoded{.losses = all_losses(fitted)};
  fit_header(fitted, options, encoded.losses);
  const Codec codec = available_codec(options.format);
  const bool animated = fitted.frames.size() > 1 && options.format != FileFormat::tiff;
  for (Frame& frame : fitted.frames) fit_pixels(frame, options, animated, encoded.losses);
  if (animated || codec.start == nullptr) {
    encoded.bytes = codec.write(fitted, options, encoded.losses);
    return encoded;
  }
  const ByteSink sink = [&](std::uint64_t offset, ByteSpan piece) {
    if (offset == encoded.bytes.size()) return append(encoded.bytes, piece);
    std::ranges::copy(piece, &encoded.bytes[offset]);
  };
  const std::unique_ptr<Writer> writer = codec.start(fitted, options, sink, encoded.losses);
  for (const Frame& frame : fitted.frames) {
    writer->begin(frame);
    writer->write(planes_of(frame));
  }
  writer->finish();
  return encoded;
}

}  // namespace texflow::io
