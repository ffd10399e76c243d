// OpenCV's functions that read a window around each pixel.
#include <algorithm>
#include <texflow/bilateral.hpp>
#include <texflow/box.hpp>
#include <texflow/edges.hpp>
#include <texflow/linear.hpp>
#include <texflow/opencv.hpp>
#include <texflow/rank.hpp>

#include "filters/opencv/arguments.hpp"
#include "filters/opencv/cache.hpp"
#include "runtime/core/limits.hpp"

namespace texflow::ocv {
namespace {

/// The arrays of a filter that reads up to `reach` pixels away, in a ROI's parent unless it is isolated.
Arrays within_reach(cv::InputArray src, cv::OutputArray dst, int border_type, double reach) {
  if ((border_type & cv::BORDER_ISOLATED) != 0) reach = 0;
  return {{&src, 1}, {&dst, 1}, reach > 0 ? static_cast<int>(std::min<double>(reach, limits::side)) : 0};
}

/// A whole window's width is allowed on each side, since a reflection comes back from the other one. Wrapping reaches
/// the parent's far edge.
Arrays within_window(cv::InputArray src, cv::OutputArray dst, int border_type, double width, double height) {
  return within_reach(src, dst, border_type, border_type == cv::BORDER_WRAP ? limits::side : std::max(width, height));
}

Point anchor_in(cv::Size window, cv::Point anchor) {
  return {anchor.x == -1 ? window.width / 2 : anchor.x, anchor.y == -1 ? window.height / 2 : anchor.y};
}

std::vector<double> weights_in(const cv::Mat_<double>& kernel) { return {kernel.begin(), kernel.end()}; }

void run_box(std::string_view name, cv::InputArray src, cv::OutputArray dst, int ddepth, cv::Size ksize,
             cv::Point anchor, bool normalize, int border_type) {
  run_filter(Key(name, ddepth, ksize, anchor, normalize, border_type),
             within_window(src, dst, border_type, ksize.width, ksize.height), [&] {
               return Box({.size = size_of(ksize),
                           .normalize = normalize,
                           .anchor = anchor_in(ksize, anchor),
                           .border = border_of(border_type),
                           .to = result_depth(ddepth, src)});
             });
}

/// OpenCV makes one larger rectangle of an iterated one, which changes what is read beyond the edges.
void merge_iterations(MorphologyOptions& options) {
  const int count = std::exchange(options.iterations, 1);
  const auto merged = [count](int side) {
    const std::int64_t total = std::int64_t{side - 1} * count + 1;
    if (total > limits::taps_1d) fail(ErrorKind::limit, "{} iterations make a window {} wide", count, total);
    return static_cast<int>(total);
  };
  require(
      cv::Rect(0, 0, options.size.width, options.size.height).contains(cv::Point(options.anchor->x, options.anchor->y)),
      "the anchor is outside the kernel");
  options.size = {merged(options.size.width), merged(options.size.height)};
  options.anchor = {options.anchor->x * count, options.anchor->y * count};
}

template <class Morphology>
void run_morphology(std::string_view name, cv::InputArray src, cv::OutputArray dst, cv::InputArray kernel,
                    cv::Point anchor, int iterations, int border_type, const cv::Scalar& border_value) {
  require(iterations >= 0, "iterations must not be negative, but is {}", iterations);
  const cv::Mat_<double> element = kernel.empty() ? cv::Mat_<double>(3, 3, 1.0) : numbers_in(kernel, "the kernel");
  const bool is_rectangle = std::ranges::count(weights_in(element), 0.0) == 0;
  // With no kernel, OpenCV ignores the anchor.
  if (kernel.empty()) anchor = {-1, -1};
  const double growth = is_rectangle ? iterations : 1;
  run_filter(Key(name, element, anchor, iterations, border_type, border_value),
             within_window(src, dst, border_type, element.cols * growth, element.rows * growth), [&]() -> Filter {
               if (iterations == 0 || element.total() == 1) return {};
               MorphologyOptions options{.size = size_of(element.size()),
                                         .anchor = anchor_in(element.size(), anchor),
                                         .iterations = iterations};
               if (is_rectangle) {
                 merge_iterations(options);
               } else {
                 options.element = rows_of(element);
               }
               const Border border = border_of(border_type);
               if (border != Border::constant) {
                 options.border = border;
               } else if (border_value != cv::morphologyDefaultBorderValue()) {
                 options.border = border;
                 options.border_value = channel_values(border_value, src);
               }
               return Morphology(options);
             });
}

}  // namespace

void GaussianBlur(cv::InputArray src, cv::OutputArray dst, cv::Size ksize, double sigmaX, double sigmaY,
                  int borderType TEXFLOW_OPENCV_HINT()) {
  const auto taps = [](int given, double sigma) { return given > 0 ? given : 8 * sigma + 3; };
  const Arrays arrays =
      within_window(src, dst, borderType, taps(ksize.width, sigmaX), taps(ksize.height, sigmaY > 0 ? sigmaY : sigmaX));
  as_function("GaussianBlur", [&](auto name) {
    run_filter(Key(name, ksize, sigmaX, sigmaY, borderType), arrays, [&] {
      return Gaussian({.sigma = std::max(sigmaX, 0.0),
                       .sigma_y = std::max(sigmaY, 0.0),
                       .size = {std::max(ksize.width, 0), std::max(ksize.height, 0)},
                       .border = border_of(borderType),
                       .like = Gaussian::Like::opencv});
    });
  });
}

void blur(cv::InputArray src, cv::OutputArray dst, cv::Size ksize, cv::Point anchor, int borderType) {
  as_function("blur", [&](auto name) { run_box(name, src, dst, -1, ksize, anchor, true, borderType); });
}

void boxFilter(cv::InputArray src, cv::OutputArray dst, int ddepth, cv::Size ksize, cv::Point anchor, bool normalize,
               int borderType) {
  as_function("boxFilter", [&](auto name) { run_box(name, src, dst, ddepth, ksize, anchor, normalize, borderType); });
}

void filter2D(cv::InputArray src, cv::OutputArray dst, int ddepth, cv::InputArray kernel, cv::Point anchor,
              double delta, int borderType) {
  as_function("filter2D", [&](auto name) {
    const cv::Mat_<double> weights = numbers_in(kernel, "the kernel");
    run_filter(Key(name, ddepth, weights, anchor, delta, borderType),
               within_window(src, dst, borderType, weights.cols, weights.rows), [&] {
                 return Convolve({.kernel = rows_of(weights),
                                  .delta = delta,
                                  .anchor = anchor_in(weights.size(), anchor),
                                  .border = border_of(borderType),
                                  .to = result_depth(ddepth, src)});
               });
  });
}

void sepFilter2D(cv::InputArray src, cv::OutputArray dst, int ddepth, cv::InputArray kernelX, cv::InputArray kernelY,
                 cv::Point anchor, double delta, int borderType) {
  as_function("sepFilter2D", [&](auto name) {
    const cv::Mat_<double> x = numbers_in(kernelX, "kernelX");
    const cv::Mat_<double> y = numbers_in(kernelY, "kernelY");
    require(std::min(x.rows, x.cols) == 1 && std::min(y.rows, y.cols) == 1,
            "each kernel must be one row or one column");
    const cv::Size window(x.rows * x.cols, y.rows * y.cols);
    run_filter(Key(name, ddepth, x, y, anchor, delta, borderType),
               within_window(src, dst, borderType, window.width, window.height), [&] {
                 return Separable({.x = weights_in(x),
                                   .y = weights_in(y),
                                   .delta = delta,
                                   .anchor = anchor_in(window, anchor),
                                   .border = border_of(borderType),
                                   .to = result_depth(ddepth, src)});
               });
  });
}

void Sobel(cv::InputArray src, cv::OutputArray dst, int ddepth, int dx, int dy, int ksize, double scale, double delta,
           int borderType) {
  as_function("Sobel", [&](auto name) {
    run_filter(Key(name, ddepth, dx, dy, ksize, scale, delta, borderType),
               within_window(src, dst, borderType, ksize, 3), [&]() -> Filter {
                 const Border border = border_of(borderType);
                 const Depth to = result_depth(ddepth, src);
                 if (ksize <= 0) {
                   return Scharr({.dx = dx, .dy = dy, .scale = scale, .delta = delta, .border = border, .to = to});
                 }
                 return texflow::Sobel(
                     {.dx = dx, .dy = dy, .size = ksize, .scale = scale, .delta = delta, .border = border, .to = to});
               });
  });
}

void bilateralFilter(cv::InputArray src, cv::OutputArray dst, int d, double sigmaColor, double sigmaSpace,
                     int borderType) {
  for (double* sigma : {&sigmaColor, &sigmaSpace}) {
    if (*sigma <= 0) *sigma = opencv_version < 412 ? 1 : 0;  // Since 4.12, such a sigma copies the image.
  }
  // OpenCV pads by exactly the radius, so that is also where its borders wrap.
  const double radius = std::max(d > 0 ? std::floor(d / 2.0) : std::nearbyint(1.5 * sigmaSpace), 1.0);
  as_function("bilateralFilter", [&](auto name) {
    run_filter(Key(name, d, sigmaColor, sigmaSpace, borderType), within_reach(src, dst, borderType, radius), [&] {
      return Bilateral({.diameter = std::max(d, 0),
                        .sigma_color = sigmaColor,
                        .sigma_space = sigmaSpace,
                        .border = border_of(borderType)});
    });
  });
}

void medianBlur(cv::InputArray src, cv::OutputArray dst, int ksize) {
  as_function("medianBlur", [&](auto name) {
    run_filter(Key(name, ksize), {{&src, 1}, {&dst, 1}}, [&] { return Median({.size = ksize}); });
  });
}

void erode(cv::InputArray src, cv::OutputArray dst, cv::InputArray kernel, cv::Point anchor, int iterations,
           int borderType, const cv::Scalar& borderValue) {
  as_function("erode", [&](auto name) {
    run_morphology<Erode>(name, src, dst, kernel, anchor, iterations, borderType, borderValue);
  });
}

void dilate(cv::InputArray src, cv::OutputArray dst, cv::InputArray kernel, cv::Point anchor, int iterations,
            int borderType, const cv::Scalar& borderValue) {
  as_function("dilate", [&](auto name) {
    run_morphology<Dilate>(name, src, dst, kernel, anchor, iterations, borderType, borderValue);
  });
}

}  // namespace texflow::ocv
