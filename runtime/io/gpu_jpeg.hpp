// JPEG on NVIDIA GPUs through nvJPEG, which is loaded at run time and works in the device's primary context.
#pragma once

#include <memory>
#include <texflow/device.hpp>

#include "runtime/io/encode.hpp"

namespace texflow::io {

struct GpuDecodeJob {
  ByteSpan file;  ///< One that `supports` accepted.
  /// CUDA linear memory, of `Header::format` and the stored size: the orientation is not applied.
  View pixels;
  std::string error;  ///< Set if it was not decoded. Then try `decode`, which has the last word on damage.
};

/// Any number of threads may use one at once. Two or three threads with a batch and a stream each keep it busy.
class GpuJpegDecoder {
 public:
  /// Takes about 0.3 s. Throws, with the reason, if the build or the machine lacks nvJPEG. `ordinal` is N in `cuda:N`.
  static std::unique_ptr<GpuJpegDecoder> open(int ordinal);
  virtual ~GpuJpegDecoder() = default;

  /// Whether the GPU has JPEG engines. Without them, many CPU cores are usually faster.
  [[nodiscard]] virtual bool hardware() const = 0;
  /// Whether this decoder takes the file, and it is structurally whole. Scans all of it: call it on the reading
  /// threads.
  [[nodiscard]] virtual bool supports(ByteSpan file) = 0;
  /// Decodes after the work already on the stream, and returns when the pixels are there. 32 to 128 jobs run best.
  virtual void decode(std::span<GpuDecodeJob> jobs, const Stream& stream) = 0;
};

/// Any number of threads may use one at once.
class GpuJpegEncoder {
 public:
  /// Throws as `GpuJpegDecoder::open` does.
  static std::unique_ptr<GpuJpegEncoder> open(int ordinal);
  virtual ~GpuJpegEncoder() = default;

  /// Encodes `u8x1` or `u8x3` CUDA linear memory after the work already on the stream, and waits.
  virtual Encoded encode(const View& pixels, const EncodeOptions& options, const Metadata& metadata,
                         const Stream& stream) = 0;
};

}  // namespace texflow::io
