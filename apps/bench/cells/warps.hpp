#pragma once

#include <texflow/warp.hpp>

#include "apps/bench/cells/cell.hpp"

namespace texflow::bench {

inline constexpr const char* skips_border =
    "NPP leaves the pixels from outside the source unwritten; texflow fills them.";

/// OpenCV 4 moves each position by up to 1/64 pixel, which shows most at the black border, and may take another pixel
/// as the nearest.
Tolerance snapping_tolerance(Format format, Interpolation method);

/// The matrix has two rows or three.
Operation matrix_warp(const cv::Mat& matrix, Interpolation method, Format format);

}  // namespace texflow::bench
