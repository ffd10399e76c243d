// NPP's ways to move pixels and to look them up. Defined only where `npp::available`.
#pragma once

#include <texflow/warp.hpp>

#include "apps/bench/npp/routes.hpp"

namespace texflow::bench::npp {

/// These are for u8x1, u8x3, u8x4 and f32x1. A matrix is 2x3 or 3x3, of doubles.
std::vector<Route> warp(const cv::Mat& matrix, Interpolation method);
/// Linear. Without maps here, they are the second and third inputs.
std::vector<Route> remap(const cv::Mat& map_x = {}, const cv::Mat& map_y = {});
std::vector<Route> crop(Point corner);
/// With black.
std::vector<Route> pad(Point corner);
std::vector<Route> mirror(bool left_and_right);
std::vector<Route> transpose();
/// Counter-clockwise, of an image of this size and format.
std::vector<Route> quarter_turn(Size size, Format format);

/// 256 bytes, for 8-bit images.
std::vector<Route> lut(const cv::Mat& table);
/// For u8x4. `nodes` holds side^3 of those pixels.
std::vector<Route> lut3d(const cv::Mat& nodes, int side);

/// Limited range: NV12 in BT.709, and I420 in BT.601.
std::vector<Route> from_nv12();
std::vector<Route> from_i420();
/// f32x3.
std::vector<Route> to_planes();

}  // namespace texflow::bench::npp
