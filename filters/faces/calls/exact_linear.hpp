#pragma once

#include <texflow/resize.hpp>

namespace texflow::calls {

/// OpenCV's `INTER_LINEAR_EXACT` of 8-bit images, to the size that the options give.
Filter exact_linear(const Resize::Options& options);

}  // namespace texflow::calls
