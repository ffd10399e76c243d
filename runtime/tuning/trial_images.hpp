// The pixels that candidates are tried on, and the check of what they give.
#pragma once

#include <texflow/image.hpp>

namespace texflow::tuning {

/// Slopes under heavy grain, the same for the same seed. Floats lie within 0 to 1; in the lower half of the image, 0 to
/// `lower_white`.
Image trial_picture(Size size, Format format, unsigned seed = 0, float lower_white = 1);

struct Difference {
  double largest = 0;  ///< In the pixels' own units. Infinite where only one side is finite.
  /// Whether two results that are both as near to the truth as texflow promises can be this far apart.
  bool tolerable = true;
};

/// Compares the first `rows` of two images of one size and format.
Difference difference(const Image& actual, const Image& expected, int rows);

}  // namespace texflow::tuning
