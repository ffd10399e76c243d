#pragma once

#include "tests/support/conformance.hpp"

namespace texflow::test {

/// A byte that no kernel should read or leave: as a float it is huge.
inline constexpr int guard_byte = 0x5A;

/// An image where a case wants it, inside a parent whose other bytes are guards.
class StagedImage {
 public:
  static StagedImage input(const cv::Mat& pixels, const Case& tested, const Device& device);
  /// Filled with guards.
  static StagedImage output(Size size, Format format, const Case& tested, const Device& device);

  [[nodiscard]] const View& view() const { return view_; }
  /// Throws if a guard has changed.
  [[nodiscard]] cv::Mat read_back() const;

 private:
  StagedImage(Size size, Format format, Margin guards, const cv::Mat& pixels, const Case& tested, Device device);
  [[nodiscard]] View host_view(const cv::Mat& mat) const;
  View place_parent(const Case& tested);

  Device device_;
  Format format_;
  cv::Rect inside_;
  cv::Mat host_parent_;
  std::optional<DeviceImage> memory_;
  View parent_;
  View view_;
};

Size inner_size(const cv::Mat& pixels, Margin margin);

}  // namespace texflow::test
