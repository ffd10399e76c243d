// Boxes, derivatives, sharpening, medians and morphology on 4K frames. Borders replicate, as NPP's do.
#include "apps/bench/npp/stencils.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <texflow/box.hpp>
#include <texflow/edges.hpp>
#include <texflow/rank.hpp>

#include "apps/bench/measure/contenders.hpp"

namespace texflow::bench {
namespace stencils {
namespace {

constexpr Size frame{3840, 2160};
constexpr Border border = Border::replicate;
constexpr int opencv_border = cv::BORDER_REPLICATE;

bool is_bytes(Format format) { return depth_of(format) == Depth::u8; }
Tolerance rounding(Format format, double gain = 1) { return {.max = is_bytes(format) ? 1 : 1e-5 * gain}; }

Operation box_of(int side, Format format) {
  Operation operation{Box({.size = {side, side}, .border = border}),
                      [=](cv::InputArray in, cv::OutputArray out) {
                        cv::blur(in, out, {side, side}, {-1, -1}, opencv_border);
                      },
                      rounding(format)};
  if constexpr (npp::available) operation.npp_routes = npp::box(side, frame, format);
  return operation;
}

/// `side` may be `cv::FILTER_SCHARR`.
Operation derivative_of(int side, Format format) {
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
Operation laplacian_of(Format format) {
  Operation operation{
      Laplacian({.border = border, .to = depth_of(format)}),
      [](cv::InputArray in, cv::OutputArray out) { cv::Laplacian(in, out, -1, 1, 1, 0, opencv_border); },
      rounding(format, 8)};
  if constexpr (npp::available)
    operation.npp_routes = npp::convolve(cv::Mat(cv::Matx33f(0, 1, 0, 1, -4, 1, 0, 1, 0), true));
  return operation;
}

Operation unsharp_of(int sigma, Format format) {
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

/// For one channel of floats, where cv::medianBlur stops at 5x5.
void sorted_median(const cv::Mat& image, cv::Mat result, int side) {
  cv::Mat whole;
  cv::copyMakeBorder(image, whole, side / 2, side / 2, side / 2, side / 2, opencv_border);
  cv::parallel_for_({0, image.rows}, [&](const cv::Range& rows) {
    std::vector<float> window(static_cast<std::size_t>(side) * side);
    const auto middle = window.begin() + side * side / 2;
    for (int i = rows.start * image.cols; i < rows.end * image.cols; ++i) {
      for (int row = 0, at = 0; row < side; ++row, at += side) {
        std::copy_n(whole.ptr<float>(i / image.cols + row, i % image.cols), side, &window[at]);
      }
      std::nth_element(window.begin(), middle, window.end());
      result.at<float>(i / image.cols, i % image.cols) = *middle;
    }
  });
}

Operation median_of(int side, Format format) {
  Operation operation{Median({.size = side}),
                      [=](cv::InputArray in, cv::OutputArray out) {
                        if (is_bytes(format) || side <= 5) return cv::medianBlur(in, out, side);
                        out.create(in.size(), in.type());
                        sorted_median(in.getMat(), out.getMat(), side);
                      },
                      {.max = 0}};
  if constexpr (npp::available) {
    // With larger windows, the route ends in an illegal memory access inside NPP 13.0.
    if (side <= (is_bytes(format) ? 7 : 5)) operation.npp_routes = npp::median(side);
  }
  return operation;
}

Operation morphology_of(cv::MorphTypes kind, Shape shape, int side, Format format) {
  const MorphologyOptions options{.size = {side, side}, .shape = shape, .border = border};
  const cv::Mat element =
      cv::getStructuringElement(shape == Shape::rect ? cv::MORPH_RECT : cv::MORPH_ELLIPSE, {side, side});
  Operation operation{std::array<Filter, 4>{Erode(options), Dilate(options), Open(options), Close(options)}.at(kind),
                      [=](cv::InputArray in, cv::OutputArray out) {
                        cv::morphologyEx(in, out, kind, element, {-1, -1}, 1, opencv_border);
                      },
                      {.max = 0}};
  if constexpr (npp::available) {
    const bool dilates_first = kind == cv::MORPH_DILATE || kind == cv::MORPH_CLOSE;
    operation.npp_routes = npp::morphology(dilates_first, element, frame, format);
    if (kind == cv::MORPH_OPEN || kind == cv::MORPH_CLOSE) {
      operation.npp_routes =
          npp::then(operation.npp_routes, frame, format, npp::morphology(!dilates_first, element, frame, format));
    }
  }
  return operation;
}

void run_stencils(const Options& options, Report& report) {
  using enum Format;
  const std::vector all{u8x1, u8x3, u8x4, f32x1};
  const std::vector grey{u8x1, f32x1};
  std::vector<Cell> cells;
  const auto add = [&](const std::string& name, const std::vector<Format>& formats, auto make, auto... arguments) {
    for (const Format format : formats) {
      cells.push_back({.name = name, .operation = make(arguments..., format), .inputs = {{frame, format}}});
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
      cells.push_back(
          {.name = fmt::format("median {}", side), .operation = median_of(side, format), .inputs = {{size, format}}});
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
  run_beside_npp(cells, options, report);
}

const Registration suite({"stencils", "Boxes, derivatives, medians and morphology beside NPP", run_stencils});

}  // namespace
}  // namespace stencils
}  // namespace texflow::bench
