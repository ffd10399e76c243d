// JPEG to and from CUDA memory through nvJPEG, which is loaded at run time. It works in the device's primary context,
// on any stream of that context that is not being captured.
#pragma once

#include <memory>
#include <texflow/device.hpp>
#include <texflow/io/codecs.hpp>

namespace texflow::io {

/// One file of a batch.
struct GpuDecodeJob {
  ByteSpan file;
  /// CUDA linear memory of any pitch, of the format that `probe` gives and of `stored_size`: the orientation is not
  /// applied, nor is the colour converted. A grey file may also go into `u8x3`.
  View pixels;
  bool supported = false;      ///< Set it if `supports` has accepted the file, which is then not scanned again.
  std::optional<Error> error;  ///< Set if it was not decoded. Then try `decode`, which has the last word on damage.
};

/// The size of a frame before its orientation is applied.
inline Size stored_size(const Frame& frame) {
  return frame.orientation >= 5 ? Size{frame.size.height, frame.size.width} : frame.size;
}

/// Any number of threads may use one at once. Each that decodes beside another costs a few tenths of a second
/// the first time.
class TEXFLOW_API GpuJpegDecoder {
 public:
  /// Takes about half a second. Throws, with the reason, if the device is not CUDA's or the build or the machine lacks
  /// nvJPEG.
  static std::unique_ptr<GpuJpegDecoder> open(const Device& device);
  virtual ~GpuJpegDecoder() = default;

  /// Whether the GPU has JPEG engines. Without them, many CPU cores are usually faster.
  [[nodiscard]] virtual bool hardware() const = 0;
  /// Whether it is a baseline JPEG, grey or YCbCr, with none of its data missing, which nvJPEG would not notice. It
  /// scans the whole file on the calling thread, so call it on the threads that read. It needs no decoder.
  [[nodiscard]] static bool is_whole(ByteSpan file);
  /// Whether this decoder takes such a file, by its header.
  [[nodiscard]] virtual bool takes(ByteSpan file) = 0;
  [[nodiscard]] bool supports(ByteSpan file) { return takes(file) && is_whole(file); }
  /// Decodes after the work already on the stream, and returns when the pixels are there. A bad job gets its `error`
  /// and the others are done; only a wrong stream or a failed device throws. 32 to 128 jobs run best. Jobs that are
  /// not marked `supported` are scanned first, on several threads.
  virtual void decode(std::span<GpuDecodeJob> jobs, const Stream& stream) = 0;
};

/// Any number of threads may use one at once.
class TEXFLOW_API GpuJpegEncoder {
 public:
  /// Throws as `GpuJpegDecoder::open` does.
  static std::unique_ptr<GpuJpegEncoder> open(const Device& device);
  virtual ~GpuJpegEncoder() = default;

  /// Whether `encode` takes a frame of this `size`, `format` and colour: `u8x1` or `u8x3`, not HDR, and at most 2^28
  /// pixels.
  [[nodiscard]] static bool supports(const Frame& frame);
  /// Encodes CUDA linear memory after the work already on the stream, and waits. `contents` has one frame, which gives
  /// the colour and the metadata; its `image` is not used. For none, pass `{}`. `options.format` is not used.
  virtual Encoded encode(const View& pixels, const Contents& contents, const EncodeOptions& options,
                         const Stream& stream) = 0;
};

}  // namespace texflow::io
