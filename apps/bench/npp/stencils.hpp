// NPP's ways to do boxes, derivatives and rank filters, with replicated borders. Defined only where `npp::available`.
#pragma once

#include "apps/bench/npp/routes.hpp"

namespace texflow::bench::npp {

/// For u8x1, u8x3, u8x4 and f32x1.
std::vector<Route> box(int side, Size size, Format format);
std::vector<Route> unsharp(int radius, double sigma, double amount);
std::vector<Route> median(int side);
/// `element` is square, and of bytes.
std::vector<Route> morphology(bool dilate, const cv::Mat& element, Size size, Format format);

/// The derivative along a row, from u8x1 to s16x1 or of f32x1.
std::vector<Route> sobel(int side);
std::vector<Route> scharr();

}  // namespace texflow::bench::npp
