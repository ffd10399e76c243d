// From the files of a call to pixels of the pipeline's input format.
#pragma once

#include <texflow/io/gpu_jpeg.hpp>

#include "runtime/io/tensors/file_item.hpp"
#include "runtime/system/core_pool.hpp"

namespace texflow::io {

/// Device memory for decoded pixels. It is one buffer, since an OpenCL launch cannot reach many.
class PixelArena {
 public:
  PixelArena(Device device, Format format, std::size_t most_bytes)
      : device_(std::move(device)), format_(format), most_bytes_(most_bytes) {}

  /// Gives `pixels` to as many of the first items as fit, and returns those. An item that fits in no arena is returned
  /// alone, without. Earlier items' pixels must no longer be in use.
  std::span<FileItem> place(std::span<FileItem> items);

 private:
  [[nodiscard]] std::size_t pitch_of(Size size) const;
  [[nodiscard]] std::size_t bytes_of(const FileItem& item) const;
  void reserve(std::size_t bytes);

  Device device_;
  Format format_;
  std::size_t most_bytes_;
  std::optional<DeviceImage> memory_;
};

/// Any number of threads may use one at once.
class ItemDecoder {
 public:
  ItemDecoder(Device device, Format format, const TensorLoaderOptions& options);

  [[nodiscard]] bool uses_nvjpeg() const { return nvjpeg_ != nullptr; }
  /// Reads the headers.
  void measure(std::span<FileItem> items);
  /// Returns when each item has its pixels or an error.
  void decode(std::span<FileItem> items, const Stream& stream);

 private:
  void decode_on_core(FileItem& item) const;
  void upload(FileItem& item, const Stream& stream) const;
  /// Adds those that nvJPEG failed on to `refused`.
  void send_to_device(std::span<FileItem> items, const Stream& stream, std::vector<FileItem*>& refused);

  Device device_;
  Format format_;
  Colour background_;
  DecodeOptions options_;
  std::unique_ptr<GpuJpegDecoder> nvjpeg_;
  CorePool cores_;
};

}  // namespace texflow::io
