// How far a result may be from its reference.
#pragma once

#include <opencv2/core.hpp>
#include <string>

namespace texflow::test {

/// The defaults are those of most filters.
struct Tolerance {
  double levels = 1;  ///< For integer results. On average they must be much nearer.
  /// The share of 8-bit samples that may be one level further off, where a kernel interpolates in hardware or has
  /// weights of reduced precision: 0.001 for resizing and convolution.
  double outliers = 0;
  /// For float results, as a share of `range` times `gain`: 1e-4 for edge-preserving filters. Half floats get one unit
  /// in their last place on top.
  double relative = 1e-5;
  double gain = 1;   ///< The sum of the weights' magnitudes, where that is above 1.
  double range = 1;  ///< Of the data, in the result's units.
  /// More for each sample, as for a warp at a steep gradient: doubles in the result's shape, or empty.
  cv::Mat extra{};
  bool bfloat = false;  ///< The result is CV_32F, but was stored as bf16.
};

/// The texture unit's fractions have 8 bits, so only the steepest edges can be two levels off.
inline constexpr double sampling_outliers = 0.01;

inline Tolerance identical() { return {.levels = 0, .relative = 0}; }

/// One line that says how `result` is beyond the tolerance, and where it is worst. Empty if it is within.
/// `reference` may have any depth: it is saturated and rounded as the result is. NaN matches only NaN.
std::string mismatch(const cv::Mat& result, const cv::Mat& reference, const Tolerance& tolerance = {});

}  // namespace texflow::test

#define CHECK_SAME(...) CHECK(::texflow::test::mismatch(__VA_ARGS__, ::texflow::test::identical()) == "")
