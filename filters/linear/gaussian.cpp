// The Gaussian's size and weights, by OpenCV's rules.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/common/options.hpp"
#include "filters/linear/stages.hpp"
#include "filters/linear/stencil.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/core/report.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace linear {
namespace {

/// Wider than this, weights in 256ths leave ripple.
constexpr double max_quantised_sigma = 20;

/// One axis, where either number may be 0 and then follows from the other.
struct GaussianAxis {
  double given_sigma = 0;
  int given_taps = 0;

  [[nodiscard]] double sigma() const { return given_sigma > 0 ? given_sigma : 0.15 * given_taps + 0.35; }

  [[nodiscard]] int taps(Depth depth) const {
    const double reach = (depth == Depth::u8 ? 3 : 4) * std::clamp<double>(given_sigma, 0, limits::taps_1d);
    return given_taps > 0 ? given_taps : static_cast<int>(std::nearbyint(2 * reach + 1)) | 1;
  }
};

std::vector<double> bell_weights(const GaussianAxis& axis, int taps) {
  static const std::vector<std::vector<double>> small{
      {1}, {1, 2, 1}, {1, 4, 6, 4, 1}, {2, 7, 14, 18, 14, 7, 2}, {4, 13, 30, 51, 60, 51, 30, 13, 4}};
  std::vector<double> weights;
  for (int x = -taps / 2; x <= taps / 2; ++x) weights.push_back(std::exp(-0.5 * std::pow(x / axis.sigma(), 2)));
  if (axis.given_sigma <= 0 && taps / 2 < std::ssize(small)) weights = small[taps / 2];
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

/// Rounds to 256ths from the outside in, carrying the error along.
void quantise_weights(std::vector<double>& weights) {
  double error = 0;
  double centre = 1;
  for (std::size_t tap = 0; tap < weights.size() / 2; ++tap) {
    const double exact = weights[tap] * 256 + error;
    error = exact - std::nearbyint(exact);
    weights[tap] = weights[weights.size() - 1 - tap] = std::nearbyint(exact) / 256;
    centre -= 2 * weights[tap];
  }
  weights[weights.size() / 2] = centre;
}

class GaussianAxes {
 public:
  GaussianAxes(const Gaussian::Options& options, double sigma, double sigma_y, Depth depth)
      : x_{sigma, options.size.width},
        y_{sigma_y > 0 ? sigma_y : sigma, options.size.height},
        depth_(depth),
        like_opencv_(options.like == Gaussian::Like::opencv) {}

  [[nodiscard]] Size taps() const { return {x_.taps(depth_), y_.taps(depth_)}; }
  [[nodiscard]] bool quantised() const {
    return depth_ == Depth::u8 && (like_opencv_ || std::max(x_.sigma(), y_.sigma()) <= max_quantised_sigma);
  }

  /// Padded with zeros to the taps that the kernel was built for.
  [[nodiscard]] Weights weights(Size room) const { return {padded(x_, room.width), padded(y_, room.height)}; }

 private:
  [[nodiscard]] std::vector<double> padded(const GaussianAxis& axis, int room) const {
    std::vector<double> own = bell_weights(axis, axis.taps(depth_));
    if (quantised()) quantise_weights(own);
    std::vector<double> all(room);
    std::copy(own.begin(), own.end(), all.begin() + (room - std::ssize(own)) / 2);
    return all;
  }

  GaussianAxis x_;
  GaussianAxis y_;
  Depth depth_;
  bool like_opencv_;
};

GaussianAxes widest_axes(const Gaussian::Options& options, Depth depth) {
  const double sigma = common::largest(options.sigma);
  const bool may_take_sigma = options.sigma_y.parameter() && options.sigma_y.parameter()->range().min <= 0;
  return {options, sigma, std::max(common::largest(options.sigma_y), may_take_sigma ? sigma : 0), depth};
}

void check_gaussian_taps(const std::string& name, Size taps) {
  if (std::max(taps.width, taps.height) > limits::taps_1d) {
    fail(ErrorKind::limit, "{}: its sigma or size is beyond the limit of {} taps a side", name, limits::taps_1d);
  }
}

void check_gaussian(const std::string& name, const Gaussian::Options& options) {
  common::check_border(name, options.border, options.border_value);
  require(options.like <= Gaussian::Like::opencv, "{}: like must be texflow or opencv", name);
  const bool derives_size = options.size.width == 0 || options.size.height == 0;
  for (const auto& [key, sigma] : {std::pair{"sigma", options.sigma}, {"sigma_y", options.sigma_y}}) {
    common::check_number(name, key, sigma);
    require(sigma.initial() >= 0, "{}: {} must not be negative, but is {}", name, key, sigma.initial());
    require(!derives_size || std::isfinite(common::largest(sigma)),
            "{}: the parameter for {} needs a range with a max, which sets the window", name, key);
  }
  for (const int side : {options.size.width, options.size.height}) {
    require(side == 0 || (side > 0 && side % 2 == 1), "{}: the size must be odd and positive, not {}", name,
            to_string(options.size));
  }
  const bool has_sigma = common::largest(options.sigma) > 0;
  require((has_sigma || options.size.width > 0) &&
              (has_sigma || common::largest(options.sigma_y) > 0 || options.size.height > 0),
          "{}: give a sigma or a size", name);
  check_gaussian_taps(name, widest_axes(options, Depth::u8).taps());
}

}  // namespace

std::vector<double> gaussian_weights(const std::string& name, int taps) {
  check_gaussian_taps(name, {taps, taps});
  return bell_weights({0, taps}, taps);
}

Filter gaussian(const std::string& name, const Gaussian::Options& options) {
  check_gaussian(name, options);
  return {name, 1, [name, options](const std::vector<Node>& inputs) {
            const Depth depth = depth_of(inputs[0].format());
            const GaussianAxes widest = widest_axes(options, depth);
            const Size taps = widest.taps();
            check_gaussian_taps(name, taps);
            const auto weights = [options, depth, taps](const kernel::OptionReader& arguments) {
              return GaussianAxes(options, arguments.value(options.sigma), arguments.value(options.sigma_y), depth)
                  .weights(taps);
            };
            return graph::add_stage(stencil_stage({.name = name,
                                                   .taps = taps,
                                                   .anchor = {taps.width / 2, taps.height / 2},
                                                   .border = options.border,
                                                   .border_value = options.border_value,
                                                   .rounds_half_up = depth == Depth::u8,
                                                   .byte_weights = widest.quantised(),
                                                   .weights = weights}),
                                    inputs);
          }};
}

}  // namespace linear

Gaussian::Gaussian(const Options& options) : Filter(linear::gaussian("gaussian", options)) {}

}  // namespace texflow
