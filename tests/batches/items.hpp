// Pictures on a device, as the items of a batch.
#pragma once

#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {

inline DeviceImage on_device(const Device& device, const cv::Mat& pixels, Storage storage = Storage::buffer) {
  DeviceImage image = device.allocate(size_of(pixels), format_of(pixels), storage);
  device.copy(view_of(pixels), image);
  return image;
}

inline cv::Mat read_back(const Device& device, const View& view) {
  cv::Mat pixels(view.size().height, view.size().width, cv_type(view.format()));
  device.copy(view, view_of(pixels));
  return pixels;
}

/// Hands out regions of one image, one below another, as an application's arena would.
class Arena {
 public:
  Arena(const Device& device, Size size, Format format) : device_(device), memory_(device.allocate(size, format)) {}

  View take(Size size, int left = 0) {
    return memory_.view().roi({left, std::exchange(top_, top_ + size.height), size.width, size.height});
  }
  View take(const cv::Mat& pixels, int left = 0) {
    const View view = take(size_of(pixels), left);
    device_.copy(view_of(pixels), view);
    return view;
  }

 private:
  Device device_;
  DeviceImage memory_;
  int top_ = 0;
};

}  // namespace texflow::test
