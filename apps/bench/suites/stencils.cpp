// Boxes, derivatives, sharpening, medians and morphology on 4K frames. Borders replicate, as NPP's do.
#include "apps/bench/npp/stencils.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <texflow/edges.hpp>

#include "apps/bench/cells/windows.hpp"
#include "apps/bench/measure/contenders.hpp"

namespace texflow::bench {
namespace stencils {
namespace {

constexpr Size frame{3840, 2160};
constexpr Border border = Border::replicate;
constexpr int opencv_border = cv::BORDER_REPLICATE;

bool is_bytes(Format format) { return depth_of(format) == Depth::u8; }
Tolerance rounding(Format format, double gain = 1) { return {.max = is_bytes(format) ? 1 : 1e-5 * gain}; }

/// `side` may be `cv::FILTER_SCHARR`.
Operation derivative_of(int side, const Input& input) {
  const Format format = input.format;
  const bool scharr = side == cv::FILTER_SCHARR;
  Operation operation{
      scharr ? Filter(Scharr({.dx = 1, .border = border})) : Sobel({.dx = 1, .size = side, .border = border}),
      [=](cv::InputArray in, cv::OutputArray out) {
        cv::Sobel(in, out, is_bytes(format) ? CV_16S : CV_32F, 1, 0, side, 1, 0, opencv_border);
      },
      rounding(format, scharr      ? 32
                       : side == 3 ? 8
                                   : 96)};
  if constexpr (npp::available) operation.npp_routes = scharr ? npp::scharr() : npp::sobel(side);
  return operation;
}

/// NPP's own Laplacian has other weights, so it gets these as a kernel, which keeps the depth.
Operation laplacian_of(const Input& input) {
  const Format format = input.format;
  Operation operation{
      Laplacian({.border = border, .to = depth_of(format)}),
      [](cv::InputArray in, cv::OutputArray out) { cv::Laplacian(in, out, -1, 1, 1, 0, opencv_border); },
      rounding(format, 8)};
  if constexpr (npp::available)
    operation.npp_routes = npp::convolve(cv::Mat(cv::Matx33f(0, 1, 0, 1, -4, 1, 0, 1, 0), true));
  return operation;
}

Operation unsharp_of(int sigma, const Input& input) {
  const Format format = input.format;
  Operation operation{Unsharp({.sigma = sigma, .amount = 0.5, .border = border}),
                      [=](cv::InputArray in, cv::OutputArray out) {
                        cv::GaussianBlur(in, out, {}, sigma, sigma, opencv_border);
                        cv::addWeighted(in, 1.5, out, -0.5, 0, out);
                      },
                      rounding(format, 2)};
  operation.npp_difference = "NPP weighs and rounds its blur in its own way; the window is of the same size.";
  if constexpr (npp::available) operation.npp_routes = npp::unsharp(sigma * (is_bytes(format) ? 3 : 4), sigma, 0.5);
  return operation;
}

void run_stencils(const Options& options, Results& results) {
  using enum Format;
  const std::vector all{u8x1, u8x3, u8x4, f32x1};
  const std::vector grey{u8x1, f32x1};
  std::vector<Cell> cells;
  const auto add = [&](const std::string& name, const std::vector<Format>& formats, auto make, auto... arguments) {
    for (const Format format : formats) {
      cells.push_back(
          {.name = name, .operation = make(arguments..., Input{frame, format}), .inputs = {{frame, format}}});
    }
  };
  for (const int side : {3, 7, 15, 31}) add(fmt::format("box {}", side), all, box_of, side);
  add("box 101", grey, box_of, 101);
  for (const int side : {3, 5}) add(fmt::format("sobel {}", side), grey, derivative_of, side);
  add("scharr", grey, derivative_of, cv::FILTER_SCHARR);
  add("laplacian", all, laplacian_of);
  add("unsharp 2", all, unsharp_of, 2);
  for (const int side : {3, 5}) add(fmt::format("median {}", side), all, median_of, side);
  // The references of large medians are slow, so their frames are smaller.
  for (const int side : {7, 15}) {
    for (const Format format : {u8x1, u8x3, f32x1}) {
      const Size size = format == f32x1 && side > 7 ? Size{640, 360} : Size{1280, 720};
      cells.push_back({.name = fmt::format("median {}", side),
                       .operation = median_of(side, {size, format}),
                       .inputs = {{size, format}}});
    }
  }
  for (const int side : {3, 7, 31}) {
    add(fmt::format("erode rect {}", side), all, morphology_of, cv::MORPH_ERODE, Shape::rect, side);
  }
  for (const int side : {5, 15}) {
    add(fmt::format("dilate ellipse {}", side), all, morphology_of, cv::MORPH_DILATE, Shape::ellipse, side);
  }
  add("open rect 5", grey, morphology_of, cv::MORPH_OPEN, Shape::rect, 5);
  add("close ellipse 9", grey, morphology_of, cv::MORPH_CLOSE, Shape::ellipse, 9);
  run_beside_npp(cells, options, results);
}

const Registration suite({"stencils", "Boxes, derivatives, medians and morphology beside NPP", run_stencils});

}  // namespace
}  // namespace stencils
}  // namespace texflow::bench
