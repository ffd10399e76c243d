#pragma once

#include <cmath>

#include "tests/support/pictures.hpp"

namespace texflow::test {

/// Floats with lone NaNs and infinities far apart, and a patch of NaNs.
inline cv::Mat spoiled_picture(Format format) {
  cv::Mat image = picture({150, 90}, make_format(Depth::f32, channels_of(format)));
  image.ptr<float>(0)[0] = image.ptr<float>(40, 75)[0] = NAN;
  image.ptr<float>(10, 110)[0] = INFINITY;
  image.ptr<float>(80, 120)[0] = -INFINITY;
  image(cv::Rect(10, 60, 9, 9)).setTo(cv::Scalar::all(NAN));
  image.convertTo(image, cv_type(format));
  return image;
}

}  // namespace texflow::test
