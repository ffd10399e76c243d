#pragma once

#include <opencv2/core/mat.hpp>
#include <texflow/resize.hpp>

#include "apps/bench/cells/cell.hpp"

namespace texflow::bench {

/// A model of Pillow's linear or Lanczos shrinking. OpenCV has no such filter to serve as reference.
cv::Mat pillow_shrunk(const cv::Mat& source, Size target, Resize::Method method);
/// `Resize` as Pillow does it, checked against that.
Operation pillow_resize(Resize::Method method, Size target, Format format);

}  // namespace texflow::bench
