#include <texflow/io/gpu_jpeg.hpp>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/meaning/curves.hpp"

namespace texflow::io {

bool GpuJpegDecoder::is_whole([[maybe_unused]] ByteSpan file) {
#if TEXFLOW_HAS_JPEG
  return detect_format(file) == FileFormat::jpeg && is_whole_baseline_jpeg(file);
#else
  return false;
#endif
}

bool GpuJpegEncoder::supports(const Frame& frame) {
  // Near 355 million, nvJPEG's encoder overflows and harms the context (CUDALibrarySamples#360).
  constexpr std::uint64_t most_pixels = std::uint64_t{1} << 28;
  return (frame.format == Format::u8x1 || frame.format == Format::u8x3) && !frame.exact && frame.band_count == 0 &&
         !is_hdr(frame.colour) && pixel_count(frame.size) <= most_pixels;
}

}  // namespace texflow::io
