#include "apps/bench/cells/operations.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <texflow/bilateral.hpp>
#include <texflow/linear.hpp>

#include "apps/bench/measure/pictures.hpp"
#include "apps/bench/npp/routes.hpp"

namespace texflow::bench {
namespace {

bool is_8_bit(Format format) { return depth_of(format) == Depth::u8; }

/// The library's promise for a linear filter whose weights' magnitudes add up to `gain`.
Tolerance linear_tolerance(Format format, double gain = 1) {
  if (depth_of(format) == Depth::f32) return {.max = 1e-5 * gain};
  return {.max = 2, .share_above_one = is_8_bit(format) ? 0.001 : 1};
}

int opencv_flag(Resize::Method method) {
  constexpr std::array flags{cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC, cv::INTER_LANCZOS4, cv::INTER_AREA};
  return flags.at(static_cast<std::size_t>(method));
}

}  // namespace

cv::Mat random_kernel(int side) {
  cv::Mat kernel(side, side, CV_32F);
  cv::RNG(side).fill(kernel, cv::RNG::UNIFORM, -2.0 / side, 2.0 / side);
  return kernel + (1.0 / (side * side) - cv::mean(kernel)[0]);
}

Operation gaussian(int taps, Format format) {
  const int radius = taps / 2;
  const double sigma = 0.4 + 0.6 * radius;  // That of NPP's fixed Gaussians, so that all its routes apply.
  Operation operation{.filter = Gaussian({.sigma = sigma, .size = {taps, taps}, .border = Border::replicate}),
                      .opencv =
                          [=](cv::InputArray in, cv::OutputArray out) {
                            cv::GaussianBlur(in, out, {taps, taps}, sigma, sigma, cv::BORDER_REPLICATE);
                          },
                      .tolerance = is_8_bit(format) ? Tolerance{.max = 0} : linear_tolerance(format),
                      .cvcuda = {"gaussian", {1.0 * taps, sigma}}};
  if constexpr (npp::available) operation.npp_routes = npp::gaussian(cv::getGaussianKernel(taps, sigma, CV_32F));
  return operation;
}

Operation convolve(const cv::Mat& kernel, Format format) {
  std::vector<std::vector<double>> rows(kernel.rows);
  for (int y = 0; y < kernel.rows; ++y) rows[y].assign(kernel.ptr<float>(y), kernel.ptr<float>(y) + kernel.cols);
  Operation operation{.filter = Convolve({.kernel = rows, .border = Border::replicate}),
                      .opencv =
                          [=](cv::InputArray in, cv::OutputArray out) {
                            cv::filter2D(in, out, -1, kernel, {-1, -1}, 0, cv::BORDER_REPLICATE);
                          },
                      .tolerance = linear_tolerance(format, cv::norm(kernel, cv::NORM_L1))};
  if constexpr (npp::available) operation.npp_routes = npp::convolve(kernel);
  return operation;
}

Operation bilateral(int diameter, Format format) {
  const double sigma_color = 30 * level(format);
  const double sigma_space = 3;
  Operation operation{
      .filter = Bilateral({diameter, sigma_color, sigma_space, Border::replicate}),
      .opencv =
          [=](cv::InputArray in, cv::OutputArray out) {
            cv::bilateralFilter(in, out, diameter, sigma_color, sigma_space, cv::BORDER_REPLICATE);
          },
      .tolerance = {.max = is_8_bit(format) ? 2 : 1e-4},
      .npp_difference = "NPP's window is square; texflow's, like OpenCV's, is round (49 taps, not 81, at diameter 9).",
      .cvcuda = {"bilateral", {1.0 * diameter, sigma_color, sigma_space}}};
  if constexpr (npp::available) operation.npp_routes = npp::bilateral(diameter / 2, sigma_color, sigma_space);
  return operation;
}

Operation resize(Resize::Method method, Size to, Format format) {
  Operation operation{
      .filter = Resize({.size = to, .method = method, .like = Resize::Like::opencv}),
      .opencv =
          [=](cv::InputArray in, cv::OutputArray out) {
            cv::resize(in, out, {to.width, to.height}, 0, 0, opencv_flag(method));
          },
      .tolerance = linear_tolerance(format, method == Resize::Method::lanczos ? 3 : 1),
      .npp_difference = method == Resize::Method::lanczos
                            ? "NPP's Lanczos has three lobes; texflow's, like OpenCV's, has four (8 taps an axis)."
                            : "NPP places and weighs its samples in its own way; the work is of the same size.",
      .cvcuda = {"resize", {1.0 * static_cast<int>(method)}}};
  if constexpr (npp::available) operation.npp_routes = npp::resize(method);
  return operation;
}

Cell chain(const std::string& name, const std::vector<Link>& links, Tolerance tolerance) {
  Operation whole = links.front().operation;
  for (const Link& link : std::span(links).subspan(1)) {
    whole.filter = whole.filter | link.operation.filter;
    whole.opencv = [head = whole.opencv, tail = link.operation.opencv](cv::InputArray in, cv::OutputArray out) {
      cv::Mat between;
      head(in, between);
      tail(between, out);
    };
    if constexpr (npp::available) {
      whole.npp_routes = npp::then(whole.npp_routes, link.input.size, link.input.format, link.operation.npp_routes);
    }
  }
  whole.tolerance = tolerance;
  whole.cvcuda = {};
  whole.npp_difference = "NPP's resizing and its square bilateral window differ from texflow's as in the main table.";
  return {.name = name, .operation = whole, .inputs = {links.front().input}};
}

std::vector<Cell> table_cells(Size frame) {
  std::vector<Cell> cells;
  const auto add = [&](const std::string& name, Size source, const std::function<Operation(Format)>& make) {
    for (const Format format : {Format::u8x1, Format::u8x3, Format::u8x4, Format::f32x1}) {
      // Neither NPP nor OpenCV has a four-channel bilateral.
      if (format == Format::u8x4 && name.starts_with("bilateral")) continue;
      cells.push_back({.name = name, .operation = make(format), .inputs = {{source, format}}});
    }
  };
  const auto add_resize = [&](const std::string& name, Resize::Method method, Size from, Size to) {
    add(name, from, [&](Format format) { return resize(method, to, format); });
  };
  const auto scaled = [&](int times, int over) {
    return Size{frame.width * times / over, frame.height * times / over};
  };

  for (const int taps : {5, 15, 31}) {
    add(fmt::format("gaussian {}", taps), frame, [&](Format format) { return gaussian(taps, format); });
  }
  for (const int side : {3, 5, 7, 15}) {
    add(fmt::format("2D {0}x{0}", side), frame, [&](Format format) { return convolve(random_kernel(side), format); });
  }
  for (const int diameter : {5, 9, 15}) {
    add(fmt::format("bilateral {}", diameter), frame, [&](Format format) { return bilateral(diameter, format); });
  }
  add_resize("linear 2/3", Resize::Method::linear, frame, scaled(2, 3));
  add_resize("linear 2x", Resize::Method::linear, scaled(1, 2), frame);
  add_resize("cubic 2x", Resize::Method::cubic, scaled(1, 2), frame);
  add_resize("lanczos 1/3", Resize::Method::lanczos, frame, scaled(1, 3));
  add_resize("area 5/12", Resize::Method::area, frame, scaled(5, 12));
  return cells;
}

}  // namespace texflow::bench
