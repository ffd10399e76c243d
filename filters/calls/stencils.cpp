// OpenCV's functions that read a window around each pixel.
#include <algorithm>
#include <cmath>
#include <texflow/bilateral.hpp>
#include <texflow/box.hpp>
#include <texflow/denoise.hpp>
#include <texflow/edges.hpp>
#include <texflow/linear.hpp>
#include <texflow/rank.hpp>

#include "filters/calls/arguments.hpp"

namespace texflow::calls {
namespace {

/// OpenCV takes an even side for the next odd one.
NlMeans::Options nl_means_windows(int template_size, int search_size) {
  return {.patch = template_size / 2 * 2 + 1, .search = search_size / 2 * 2 + 1};
}

}  // namespace

Call GaussianBlur(Size ksize, double sigma_x, double sigma_y, int border_type) {
  const auto taps = [](int given, double sigma) { return given > 0 ? given : 8 * sigma + 3; };
  const auto build = [=](const Given& given) {
    return given | Gaussian({.sigma = std::max(sigma_x, 0.0),
                             .sigma_y = std::max(sigma_y, 0.0),
                             .size = {std::max(ksize.width, 0), std::max(ksize.height, 0)},
                             .border = border_of(border_type),
                             .like = Gaussian::Like::opencv});
  };
  return {.build = build,
          .reach = window_reach(border_type, taps(ksize.width, sigma_x),
                                taps(ksize.height, sigma_y > 0 ? sigma_y : sigma_x))};
}

Call boxFilter(int ddepth, Size ksize, Point anchor, bool normalize, int border_type) {
  const auto build = [=](const Given& given) {
    return given | Box({.size = ksize,
                        .normalize = normalize,
                        .anchor = anchor_in(ksize, anchor),
                        .border = border_of(border_type),
                        .to = float_depth_for(ddepth, given)});
  };
  return {.build = build, .depth = ddepth, .reach = window_reach(border_type, ksize.width, ksize.height)};
}

Call filter2D(int ddepth, const Matrix& kernel, Point anchor, double delta, int border_type) {
  check_matrix(kernel, "the kernel");
  const auto build = [=](const Given& given) {
    return given | Convolve({.kernel = rows_of(kernel),
                             .delta = delta,
                             .anchor = anchor_in({kernel.cols, kernel.rows}, anchor),
                             .border = border_of(border_type),
                             .to = float_depth_for(ddepth, given)});
  };
  return {.build = build, .depth = ddepth, .reach = window_reach(border_type, kernel.cols, kernel.rows)};
}

Call sepFilter2D(int ddepth, const Matrix& x, const Matrix& y, Point anchor, double delta, int border_type) {
  check_matrix(x, "kernelX");
  check_matrix(y, "kernelY");
  require(std::min(x.rows, x.cols) == 1 && std::min(y.rows, y.cols) == 1, "each kernel must be one row or one column");
  const Size window{x.rows * x.cols, y.rows * y.cols};
  const auto build = [=](const Given& given) {
    return given | Separable({.x = x.values,
                              .y = y.values,
                              .delta = delta,
                              .anchor = anchor_in(window, anchor),
                              .border = border_of(border_type),
                              .to = float_depth_for(ddepth, given)});
  };
  return {.build = build, .depth = ddepth, .reach = window_reach(border_type, window.width, window.height)};
}

Call Sobel(int ddepth, int dx, int dy, int ksize, double scale, double delta, int border_type) {
  const auto build = [=](const Given& given) {
    const Border border = border_of(border_type);
    const Depth to = float_depth_for(ddepth, given);
    if (ksize <= 0)
      return given | Scharr({.dx = dx, .dy = dy, .scale = scale, .delta = delta, .border = border, .to = to});
    return given | texflow::Sobel(
                       {.dx = dx, .dy = dy, .size = ksize, .scale = scale, .delta = delta, .border = border, .to = to});
  };
  return {.build = build, .depth = ddepth, .reach = window_reach(border_type, ksize, 3)};
}

Call Laplacian(int ddepth, int ksize, double scale, double delta, int border_type) {
  const auto build = [=](const Given& given) {
    return given | texflow::Laplacian({.size = ksize,
                                       .scale = scale,
                                       .delta = delta,
                                       .border = border_of(border_type),
                                       .to = float_depth_for(ddepth, given)});
  };
  return {.build = build, .depth = ddepth, .reach = window_reach(border_type, ksize, 3)};
}

Call bilateralFilter(int d, double sigma_color, double sigma_space, int border_type, int version) {
  for (double* sigma : {&sigma_color, &sigma_space}) {
    if (*sigma <= 0) *sigma = version < 412 ? 1 : 0;  // Since 4.12, such a sigma copies the image.
  }
  const auto build = [=](const Given& given) {
    return given | Bilateral({.diameter = std::max(d, 0),
                              .sigma_color = sigma_color,
                              .sigma_space = sigma_space,
                              .border = border_of(border_type)});
  };
  // OpenCV pads by exactly the radius, so that is also where its borders wrap.
  const double radius = std::max(d > 0 ? std::floor(d / 2.0) : std::nearbyint(1.5 * sigma_space), 1.0);
  return {.build = build, .reach = reach_of(border_type, radius)};
}

Call medianBlur(int ksize) {
  return {[=](const Given& given) { return given | Median({.size = ksize}); }};
}

Call fastNlMeansDenoising(const Varying& h, int template_size, int search_size, int norm_type) {
  constexpr int norm_l2 = 4;
  if (norm_type != norm_l2 || h.values.size() != 1)
    fail(ErrorKind::unsupported, "only NORM_L2 and one h are supported");
  const auto build = [=](const Given& given) {
    NlMeans::Options options = nl_means_windows(template_size, search_size);
    options.strength = given.number(0);
    return given | NlMeans(options);
  };
  const int reach = template_size / 2 + search_size / 2;
  return {.build = build, .values = {{std::abs(h.values[0])}}, .reach = reach_of(0, reach)};
}

Call fastNlMeansDenoisingColored(const Varying& h, const Varying& h_color, int template_size, int search_size) {
  const auto build = [=](const Given& given) {
    const int channels = channels_of(given.format());
    require(channels >= 3, "the image must be CV_8UC3 or CV_8UC4");
    NlMeans::Options options = nl_means_windows(template_size, search_size);
    options.strength = given.number(0);
    options.color_strength = given.number(1);
    options.order = Color::Order::bgr;
    // OpenCV's result is opaque.
    const Color::Order order = channels == 3 ? Color::Order::bgr : Color::Order::bgra;
    return given | (Color({order, Color::Order::bgr}) | NlMeans(options) | Color({Color::Order::bgr, order}));
  };
  return {build, {{std::abs(h.values.at(0))}, {std::abs(h_color.values.at(0))}}};
}

}  // namespace texflow::calls
