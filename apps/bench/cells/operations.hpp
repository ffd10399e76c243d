// Borders replicate and resizing follows OpenCV, since that is nearest to what NPP does.
#pragma once

#include <texflow/resize.hpp>

#include "apps/bench/cells/cell.hpp"

namespace texflow::bench {

/// Seeded, signed and of full rank. The weights add up to 1, so few results saturate.
cv::Mat random_kernel(int side);

Operation gaussian(int taps, Format format);
/// `kernel` is square, and of floats.
Operation convolve(const cv::Mat& kernel, Format format);
Operation bilateral(int diameter, Format format);
Operation resize(Resize::Method method, Size to, Format format);

/// An operation, and the size and format of what it reads.
struct Link {
  Input input;
  Operation operation;
};

/// A stage passes on and amplifies what the ones before it were off by, so the chain has a tolerance of its own.
Cell chain(const std::string& name, const std::vector<Link>& links, Tolerance tolerance);

/// The 57 cells of the main table, for frames of this size.
std::vector<Cell> table_cells(Size frame);

}  // namespace texflow::bench
