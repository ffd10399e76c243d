#pragma once

#include <memory>
#include <texflow/view.hpp>

namespace texflow {

/// Pixels in host memory, in packed rows. Copies share the pixels, as with `cv::Mat`; `clone` does not. The last
/// copy frees them. Threads may use copies freely, as long as none writes pixels that another is using.
class TEXFLOW_API Image {
 public:
  /// An empty image.
  Image() = default;
  /// The pixels start undefined.
  Image(Size size, Format format);
  /// Shares packed pixels that were allocated elsewhere: at least `byte_count()`, aligned for a sample.
  Image(Size size, Format format, std::shared_ptr<std::byte> pixels);

  [[nodiscard]] bool empty() const { return !pixels_; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Format format() const { return format_; }
  /// The bytes of one row.
  [[nodiscard]] std::size_t pitch() const { return static_cast<std::size_t>(size_.width) * pixel_bytes(format_); }
  [[nodiscard]] std::size_t byte_count() const { return pitch() * size_.height; }
  [[nodiscard]] std::byte* data() { return pixels_.get(); }
  [[nodiscard]] const std::byte* data() const { return pixels_.get(); }

  /// The samples of a row, channel after channel within each pixel. Neither `Sample` nor `y` is checked.
  template <class Sample>
  [[nodiscard]] Sample* row(int y) {
    return reinterpret_cast<Sample*>(data() + pitch() * y);
  }
  template <class Sample>
  [[nodiscard]] const Sample* row(int y) const {
    return reinterpret_cast<const Sample*>(data() + pitch() * y);
  }

  /// A copy with pixels of its own, in ordinary memory.
  [[nodiscard]] Image clone() const;

  /// The view of a `const` image is refused as an output. An empty image has none, and throws.
  [[nodiscard]] View view();
  [[nodiscard]] View view() const;
  operator View() { return view(); }
  operator View() const { return view(); }

 private:
  Size size_;
  Format format_ = Format::u8x1;
  std::shared_ptr<std::byte> pixels_;
};

}  // namespace texflow
