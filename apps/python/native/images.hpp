// An array as one image or a tensor of them.
#pragma once

#include <texflow/batch.hpp>

#include "apps/python/native/array.hpp"

namespace texflow::python {

/// The axes of one image. A tensor has one more, before them.
enum class Layout : std::uint8_t { hw, hwc, chw };

/// What `layout=` says. `NHWC` is taken as `HWC`, since the array's rank tells the rest.
std::optional<Layout> layout_named(nb::handle name);

struct PixelType {
  Sample sample = Sample::u8;
  int channels = 1;
  friend bool operator==(const PixelType&, const PixelType&) = default;
};
constexpr PixelType type_of(Format format) { return {sample_of(depth_of(format)), channels_of(format)}; }
/// Throws for doubles.
Format format_of(PixelType type);

/// All that decides an array's shape and dtype.
struct Extent {
  Size size;
  PixelType type;
  Layout layout = Layout::hw;
  std::optional<int> count{};  ///< Of a tensor's images.
};

class Images {
 public:
  /// Without a layout, the shape must leave no doubt. An array that no view can name is copied.
  static Images to_read(nb::handle object, std::optional<Layout> layout);
  static Images new_like(const Array& like, const Extent& extent);
  /// Nothing unless the array has this extent, in its layout or else in another.
  static std::optional<Images> if_shaped(const Array& array, Extent extent);

  [[nodiscard]] const Array& array() const { return array_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  /// A view has a pixel of two words for each double: see `calls::Carrier`.
  [[nodiscard]] Size view_size() const;
  /// A lone image serves for every index.
  [[nodiscard]] View view(int index) const;
  [[nodiscard]] Tensor tensor() const;
  /// Whether kernels can write it where it lies.
  [[nodiscard]] bool takes_writes() const;

 private:
  Images(Array array, const Extent& extent);
  [[nodiscard]] bool is_interleaved() const;
  [[nodiscard]] bool is_planar() const;

  Array array_;
  Extent extent_;
  // In bytes. That of an axis with one element is as if it were packed.
  std::int64_t image_stride_ = 0;
  std::int64_t row_stride_ = 0;
  std::int64_t pixel_stride_ = 0;
  std::int64_t channel_stride_ = 0;
};

/// Where a result goes: a new array, the caller's, or a new one that is then copied into the caller's.
class Target {
 public:
  /// `out` may be None.
  Target(nb::handle out, const Array& like, const Extent& extent);

  [[nodiscard]] const Images& written() const { return written_; }
  /// For kernels that would otherwise overwrite what they still read.
  void keep_apart_from(const Array& input);
  /// Call it once the work is queued.
  [[nodiscard]] nb::object finish() const;

 private:
  void detour();

  Images written_;
  std::optional<Array> out_;
};

}  // namespace texflow::python
