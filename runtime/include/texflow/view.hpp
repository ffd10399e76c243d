#pragma once

#include <texflow/types.hpp>

// The handle types of CUDA and OpenCL, declared as their own headers do, so that none is needed here.
struct CUarray_st;
struct cudaArray;
struct _cl_mem;  // NOLINT(bugprone-reserved-identifier)

namespace texflow {

/// What a view's `handle` is.
enum class Memory : std::uint8_t {
  host,           ///< A pointer that the CPU can read.
  cuda_pointer,   ///< A pointer that a CUDA kernel can read.
  cuda_array,     ///< A `CUarray` or `cudaArray_t`.
  opencl_buffer,  ///< A `cl_mem` that is a buffer.
  opencl_image,   ///< A `cl_mem` that is a 2D image.
};

/// Pixels that someone else owns and keeps alive until the work on them is done. Like a `std::span`, a view keeps
/// nothing alive, not even the `Image` that it came from. It is immutable and cheap to copy, and threads may share it.
/// A pitch is the bytes from one row to the next; 0 means packed rows. Addresses and pitches are multiples of the
/// sample size.
class TEXFLOW_API View {
 public:
  /// The `const` forms make views that are refused as outputs.
  static View host(void* pixels, Size size, Format format, std::size_t pitch = 0);
  static View host(const void* pixels, Size size, Format format, std::size_t pitch = 0);
  static View cuda(void* pixels, Size size, Format format, std::size_t pitch = 0);
  static View cuda(const void* pixels, Size size, Format format, std::size_t pitch = 0);

  /// An output needs the surface load/store flag. Three-channel pixels lie in a one-channel array three times as
  /// wide. Runners keep texture objects for this view and its copies: reuse it, and make a new one for a new array.
  static View cuda_array(CUarray_st* array, Size size, Format format);
  static View cuda_array(cudaArray* array, Size size, Format format);

  /// `offset` is the bytes from the start of the buffer to the first pixel. The view does not retain the buffer.
  static View opencl_buffer(_cl_mem* buffer, Size size, Format format, std::size_t pitch = 0, std::size_t offset = 0);
  /// A 2D image of order R, RG or RGBA, integer or normalised. Three channels lie as in `cuda_array`.
  static View opencl_image(_cl_mem* image, Size size, Format format);

  /// A part of this view, as an image of its own: filters read nothing outside it.
  [[nodiscard]] View roi(Rect part) const;
  /// Declares real pixels around the view. Convolutions and other stencils that take the view directly read them,
  /// and extrapolate only beyond them, as OpenCV does on a ROI.
  [[nodiscard]] View with_margin(Margin margin) const;
  /// The same memory with one plane for each channel, as in a CHW tensor. `pitch` is a plane's row pitch and
  /// `plane_pitch` the bytes between planes; 0 means packed. Planes may also take turns row by row, with
  /// `plane_pitch` below `pitch`, as in a tensor of `Patches`. Not for arrays and images.
  [[nodiscard]] View planar(std::size_t pitch = 0, std::size_t plane_pitch = 0) const;

  [[nodiscard]] Memory memory() const { return memory_; }
  /// Without the margin.
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Format format() const { return format_; }
  /// In bytes, and never 0. It means nothing for an array or an image.
  [[nodiscard]] std::size_t pitch() const { return pitch_; }
  /// 0 where the channels are interleaved.
  [[nodiscard]] std::size_t plane_pitch() const { return plane_pitch_; }
  [[nodiscard]] Margin margin() const { return margin_; }
  /// Whether it may be an output.
  [[nodiscard]] bool writable() const { return writable_; }
  /// The pointer, array, buffer or image that the view was made from.
  [[nodiscard]] void* handle() const { return handle_; }
  /// Bytes from `handle()` to the first pixel, in linear memory.
  [[nodiscard]] std::size_t offset() const { return offset_; }
  /// The first pixel's place in an array or image.
  [[nodiscard]] Point origin() const { return origin_; }

 private:
  friend struct Internals;
  friend class Views;
  View() = default;
  View(Memory memory, const void* handle, Size size, Format format, std::size_t pitch, bool writable);

  Memory memory_ = Memory::host;
  Format format_ = Format::u8x1;
  bool writable_ = false;
  Size size_;
  void* handle_ = nullptr;
  std::size_t pitch_ = 0;
  std::size_t plane_pitch_ = 0;
  std::size_t offset_ = 0;
  Point origin_;
  Margin margin_;
  std::uint64_t identity_ = 0;  // Tells apart arrays that were given the same handle in turn.
};

}  // namespace texflow
