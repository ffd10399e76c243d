// OpenCV's functions that read a window around each pixel.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <texflow/bilateral.hpp>
#include <texflow/box.hpp>
#include <texflow/denoise.hpp>
#include <texflow/edges.hpp>
#include <texflow/linear.hpp>
#include <texflow/rank.hpp>

#include "filters/faces/calls/arguments.hpp"

namespace texflow::calls {
namespace {

/// OpenCV takes an even side for the next odd one.
NlMeans::Options nl_means_windows(int template_size, int search_size) {
  return {.patch = template_size / 2 * 2 + 1, .search = search_size / 2 * 2 + 1};
}

/// The sigmas that share a pipeline with this one: those with the same window in floats, or above 65 taps, where no
/// kernel has its window baked in, those within a factor of two.
Range kindred_sigmas(double sigma) {
  if (!(sigma > 0 && sigma <= 2000)) return {sigma, sigma};
  const double radius = std::floor(4 * sigma + 0.75);
  const double last = radius <= 32 ? radius : std::exp2(std::ceil(std::log2(radius)));
  const double first = radius <= 32 ? radius : last / 2 + 1;
  return {std::max((first - 0.75) / 4, DBL_MIN), (last + 0.25) / 4 - 1e-12};
}

}  // namespace

Call GaussianBlur(Size ksize, const Varying& sigma_x, const Varying& sigma_y, int border_type) {
  const Size size{std::max(ksize.width, 0), std::max(ksize.height, 0)};
  const double across = std::max(sigma_x.values.at(0), 0.0);
  const double down = sigma_y.values.at(0) > 0 ? sigma_y.values[0] : across;
  require(std::isfinite(across + down), "the sigmas must be finite");
  const auto taps = [](int given, double sigma) { return given > 0 ? given : 8 * sigma + 3; };
  const auto build = [=](const Given& given) {
    return given | Gaussian({.sigma = given.number(0),
                             .sigma_y = given.number(1),
                             .size = size,
                             .border = border_of(border_type),
                             .like = Gaussian::Like::opencv});
  };
  Call call{.build = build};
  for (const double sigma : {across, down}) {
    const Range range = size.width > 0 && size.height > 0 ? Range{.min = 0} : kindred_sigmas(sigma);
    call.ranges.push_back(range);
    call.values.push_back({std::clamp(sigma, range.min, range.max)});
  }
  // That of the whole range, since a plan serves one margin.
  call.reach = window_reach(border_type, taps(size.width, call.ranges[0].max), taps(size.height, call.ranges[1].max));
  return call;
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
