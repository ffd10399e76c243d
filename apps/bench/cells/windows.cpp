#include "apps/bench/cells/windows.hpp"

#include <texflow/box.hpp>

#include "apps/bench/npp/stencils.hpp"

namespace texflow::bench {
namespace {

/// For one channel of floats, where cv::medianBlur stops at 5x5.
void sorted_median(const cv::Mat& image, cv::Mat result, int side) {
  cv::Mat whole;
  cv::copyMakeBorder(image, whole, side / 2, side / 2, side / 2, side / 2, cv::BORDER_REPLICATE);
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

}  // namespace

Operation box_of(int side, const Input& input) {
  Operation operation{Box({.size = {side, side}, .border = Border::replicate}),
                      [=](cv::InputArray in, cv::OutputArray out) {
                        cv::blur(in, out, {side, side}, {-1, -1}, cv::BORDER_REPLICATE);
                      },
                      {.max = depth_of(input.format) == Depth::f32 ? 1e-5 : 1}};
  operation.cvcuda = {"box", {1.0 * side}};
  if constexpr (npp::available) operation.npp_routes = npp::box(side, input.size, input.format);
  return operation;
}

Operation median_of(int side, const Input& input) {
  const bool is_bytes = depth_of(input.format) == Depth::u8;
  Operation operation{Median({.size = side}),
                      [=](cv::InputArray in, cv::OutputArray out) {
                        if (is_bytes || side <= 5) return cv::medianBlur(in, out, side);
                        out.create(in.size(), in.type());
                        sorted_median(in.getMat(), out.getMat(), side);
                      },
                      {.max = 0}};
  operation.cvcuda = {"median", {1.0 * side}};
  if constexpr (npp::available) {
    // With larger windows, the route ends in an illegal memory access inside NPP 13.0.
    if (side <= (is_bytes ? 7 : 5)) operation.npp_routes = npp::median(side);
  }
  return operation;
}

Operation morphology_of(cv::MorphTypes kind, Shape shape, int side, const Input& input) {
  const MorphologyOptions options{.size = {side, side}, .shape = shape, .border = Border::replicate};
  const cv::Mat element =
      cv::getStructuringElement(shape == Shape::rect ? cv::MORPH_RECT : cv::MORPH_ELLIPSE, {side, side});
  Operation operation{std::array<Filter, 4>{Erode(options), Dilate(options), Open(options), Close(options)}.at(kind),
                      [=](cv::InputArray in, cv::OutputArray out) {
                        cv::morphologyEx(in, out, kind, element, {-1, -1}, 1, cv::BORDER_REPLICATE);
                      },
                      {.max = 0}};
  if (shape == Shape::rect && kind <= cv::MORPH_DILATE)
    operation.cvcuda = {kind == cv::MORPH_ERODE ? "erode" : "dilate", {1.0 * side}};
  if constexpr (npp::available) {
    const bool dilates_first = kind == cv::MORPH_DILATE || kind == cv::MORPH_CLOSE;
    operation.npp_routes = npp::morphology(dilates_first, element, input.size, input.format);
    if (kind == cv::MORPH_OPEN || kind == cv::MORPH_CLOSE) {
      operation.npp_routes = npp::then(operation.npp_routes, input.size, input.format,
                                       npp::morphology(!dilates_first, element, input.size, input.format));
    }
  }
  return operation;
}

}  // namespace texflow::bench
