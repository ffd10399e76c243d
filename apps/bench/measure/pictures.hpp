// The pictures that are filtered, and the check of what comes out.
#pragma once

#include "apps/bench/cells/cell.hpp"
#include "apps/bench/results/results.hpp"

namespace texflow::bench {

/// One 255th of white, in the format's own units.
double level(Format format);

View view_of(const cv::Mat& pixels);
cv::Mat make_mat(Size size, Format format);

/// Soft shapes under grain, as in a noisy photo. It is seeded and shared, so leave it as it is.
cv::Mat test_picture(Size size, Format format);

/// For a peer that does the same work with its own rounding, or else only similar work.
Tolerance peer_tolerance(const cv::Mat& expected, bool same_work);

/// Records the differences in `measurement`, and an error if they are beyond the tolerance.
void check_pixels(const cv::Mat& actual, const cv::Mat& expected, Tolerance tolerance, Measurement& measurement);

/// Doubles, with a column for each number, as the three rows of floats that a value has.
cv::Mat as_value(const cv::Mat& numbers);

}  // namespace texflow::bench
