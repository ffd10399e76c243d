// Borders replicate and resizing follows OpenCV, since that is nearest to what NPP does.
#pragma once

#include <texflow/resize.hpp>

#include "apps/bench/cells/cell.hpp"

namespace texflow::bench {

Operation gaussian(int taps, Format format);
/// `kernel` is square, and of floats.
Operation convolve(const cv::Mat& kernel, Format format);
Operation bilateral(int diameter, Format format);
Operation resize(Resize::Method method, Size to, Format format);

/// The 57 cells of the main table, for frames of this size.
std::vector<Cell> table_cells(Size frame);

}  // namespace texflow::bench
