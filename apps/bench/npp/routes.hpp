// NPP's ways to do each operation, with replicated borders. Defined only where `npp::available`.
#pragma once

#include <texflow/resize.hpp>

#include "apps/bench/measure/trial.hpp"

namespace texflow::bench::npp {

/// Times every route of the trial's cell, and gives the fastest that was right.
Measurement measure(const Rig& rig, Trial& trial);

/// For u8x1, u8x3, u8x4 and f32x1. Weights are floats, in OpenCV's order.
Route row_and_column(const cv::Mat& weights);
std::vector<Route> gaussian(const cv::Mat& weights);
std::vector<Route> convolve(const cv::Mat& kernel);
std::vector<Route> bilateral(int radius, double sigma_color, double sigma_space);
std::vector<Route> resize(Resize::Method method);

/// u8x4 RGBA to u8x1.
std::vector<Route> to_grey();
/// u8x3 BGR to RGB.
std::vector<Route> swap_red_and_blue();
/// u8x1 or u8x3 to floats of the same values.
std::vector<Route> to_float();
/// f32x3.
std::vector<Route> gain(const cv::Vec3f& gains, const cv::Vec3f& biases);

/// For the cell of this name in the suite `operators`. Empty if NPP has no such thing.
std::vector<Route> operator_routes(const std::string& cell);
/// The same for its cells that measure an image.
std::vector<Route> statistic_routes(const std::string& cell);

/// Each route of `first`, into a scratch image of this size and format, followed by each route of `second`.
std::vector<Route> then(const std::vector<Route>& first, Size size, Format format, const std::vector<Route>& second);

}  // namespace texflow::bench::npp
