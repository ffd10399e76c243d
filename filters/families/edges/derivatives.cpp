#include <algorithm>
#include <texflow/edges.hpp>

#include "filters/families/linear/stages.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace {

constexpr int largest_derivative = 31;

void check_derivative_size(std::string_view name, int size) {
  require(size >= 1 && size <= largest_derivative && size % 2 == 1, "{}: size must be odd, from 1 to {}, not {}", name,
          largest_derivative, size);
}

/// As `cv::getDerivKernels`: `order` differences of neighbours, and sums of neighbours for the rest of the taps.
std::vector<double> derivative_weights(int order, int size) {
  const int taps = size == 1 && order > 0 ? 3 : size;
  std::vector<double> weights{1};
  for (int step = 1; step < taps; ++step) {
    const double own = step <= order ? -1 : 1;
    weights.push_back(0);
    for (int i = step; i >= 0; --i) weights[i] = own * weights[i] + (i > 0 ? weights[i - 1] : 0);
  }
  return weights;
}

std::vector<std::vector<double>> laplacian_weights(int size) {
  if (size == 1) return {{0, 1, 0}, {1, -4, 1}, {0, 1, 0}};
  const std::vector<double> second = derivative_weights(2, size);
  const std::vector<double> smooth = derivative_weights(0, size);
  std::vector weights(size, std::vector<double>(size));
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) weights[y][x] = second[x] * smooth[y] + smooth[x] * second[y];
  }
  return weights;
}

/// The linear filter that `make` gives for these weights and the derivative's options, with a result that has a sign.
template <class Weights, class Options>
Filter signed_filter(const std::string& name, Filter (*make)(const std::string&, const Weights&), Weights weights,
                     const Options& options) {
  weights.scale = options.scale;
  weights.delta = options.delta;
  weights.border = options.border;
  weights.border_value = options.border_value;
  weights.to = options.to;
  Filter checked = make(name, weights);
  if (options.to) return checked;
  return {name, 1, [=](const std::vector<Node>& inputs) {
            const Depth depth = depth_of(inputs.front().format());
            Weights typed = weights;
            typed.to = depth == Depth::u8 ? Depth::s16 : is_float(depth) ? depth : Depth::f32;
            return make(name, typed)(inputs);
          }};
}

Filter sobel_filter(const Sobel::Options& options) {
  check_derivative_size("sobel", options.size);
  const int highest = std::max(options.size, 3) - 1;
  require(std::min(options.dx, options.dy) >= 0 && std::max(options.dx, options.dy) <= highest,
          "sobel: at size {}, dx and dy must be from 0 to {}, not {} and {}", options.size, highest, options.dx,
          options.dy);
  require(options.dx + options.dy > 0, "sobel: dx or dy must be above 0; dx=1 finds vertical edges");
  const Separable::Options weights{.x = derivative_weights(options.dx, options.size),
                                   .y = derivative_weights(options.dy, options.size)};
  return signed_filter("sobel", linear::separable, weights, options);
}

Filter scharr_filter(const Scharr::Options& options) {
  require((options.dx == 1 && options.dy == 0) || (options.dx == 0 && options.dy == 1),
          "scharr: one of dx and dy must be 1 and the other 0, not {} and {}", options.dx, options.dy);
  const auto along = [](int order) { return order == 1 ? Numbers{-1, 0, 1} : Numbers{3, 10, 3}; };
  return signed_filter("scharr", linear::separable, Separable::Options{.x = along(options.dx), .y = along(options.dy)},
                       options);
}

Filter laplacian_filter(const Laplacian::Options& options) {
  check_derivative_size("laplacian", options.size);
  return signed_filter("laplacian", linear::convolve, Convolve::Options{.kernel = laplacian_weights(options.size)},
                       options);
}

}  // namespace

Sobel::Sobel(const Options& options) : Filter(sobel_filter(options)) {}
Scharr::Scharr(const Options& options) : Filter(scharr_filter(options)) {}
Laplacian::Laplacian(const Options& options) : Filter(laplacian_filter(options)) {}

}  // namespace texflow
