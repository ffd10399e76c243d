// Convolve and Separable: kernels that the user gives.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/common/options.hpp"
#include "filters/families/linear/stages.hpp"
#include "filters/families/linear/stencil.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace linear {
namespace {

std::vector<double> scaled_weights(std::vector<double> weights, double scale) {
  for (double& weight : weights) weight *= scale;
  return weights;
}

double normalizing_scale(const std::string& name, const std::vector<double>& weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double magnitude = std::accumulate(weights.begin(), weights.end(), 0.0,
                                           [](double total, double weight) { return total + std::abs(weight); });
  require(std::abs(sum) > 1e-12 * magnitude, "{}: normalize cannot divide by the weights' sum, which is 0", name);
  return 1 / sum;
}

/// Checks the options that Convolve and Separable share.
template <class Options>
Stencil given_stencil(const std::string& name, const Options& options, std::size_t taps_x, std::size_t taps_y) {
  require(taps_x > 0 && taps_y > 0, "{}: the kernel needs at least one weight", name);
  if (std::max(taps_x, taps_y) > limits::taps_1d) {
    fail(ErrorKind::limit, "{}: {}x{} taps are beyond the limit of {} a side", name, taps_x, taps_y, limits::taps_1d);
  }
  const Size taps{static_cast<int>(taps_x), static_cast<int>(taps_y)};
  common::check_number(name, "scale", options.scale);
  common::check_number(name, "delta", options.delta);
  common::check_border(name, options.border, options.border_value);
  return {.name = name,
          .taps = taps,
          .anchor = common::checked_anchor(name, options.anchor, taps),
          .border = options.border,
          .border_value = options.border_value,
          .to = options.to};
}

/// The row and the column whose product the kernel is, to within what a float can tell.
std::optional<Weights> factors_of(const std::vector<double>& kernel, std::size_t width) {
  const auto pivot = std::ranges::max_element(kernel, {}, [](double weight) { return std::abs(weight); });
  if (*pivot == 0) return {};
  const auto column = (pivot - kernel.begin()) % static_cast<std::ptrdiff_t>(width);
  Weights factors{.x = {pivot - column, pivot - column + static_cast<std::ptrdiff_t>(width)}};
  for (std::size_t index = column; index < kernel.size(); index += width) factors.y.push_back(kernel[index] / *pivot);
  double residue = 0;
  double magnitude = 0;
  for (std::size_t index = 0; index < kernel.size(); ++index) {
    residue += std::abs(kernel[index] - factors.x[index % width] * factors.y[index / width]);
    magnitude += std::abs(kernel[index]);
  }
  return residue <= 2e-7 * magnitude ? std::optional(factors) : std::nullopt;
}

}  // namespace

Filter separable(const std::string& name, const Separable::Options& options) {
  Stencil stencil = given_stencil(name, options, options.x.initial().size(), options.y.initial().size());
  common::check_finite(name, "x", options.x.initial());
  common::check_finite(name, "y", options.y.initial());
  stencil.weights = [name, options](const kernel::OptionReader& arguments) {
    const auto axis = [&](const Numbers& given, double scale) {
      const std::vector<double>& weights = arguments.values(given);
      return scaled_weights(weights, options.normalize ? scale * normalizing_scale(name, weights) : scale);
    };
    return Weights{axis(options.x, 1), axis(options.y, arguments.value(options.scale)), arguments.value(options.delta)};
  };
  stencil.weights(kernel::OptionReader());  // Refuses now what cannot be normalised.
  return graph::stage_filter(stencil_stage(std::move(stencil)));
}

Filter convolve(const std::string& name, const Convolve::Options& options) {
  const std::size_t width = options.kernel.empty() ? 0 : options.kernel.front().size();
  Stencil stencil = given_stencil(name, options, width, options.kernel.size());
  if (width * options.kernel.size() > limits::taps_2d) {
    fail(ErrorKind::limit, "{}: a {} kernel is beyond the limit of {} taps", name, to_string(stencil.taps),
         limits::taps_2d);
  }
  std::vector<double> dense;
  for (const std::vector<double>& row : options.kernel) {
    require(row.size() == width, "{}: row {} of the kernel has {} weights, but the first has {}", name,
            dense.size() / width + 1, row.size(), width);
    dense.insert(dense.end(), row.begin(), row.end());
  }
  common::check_finite(name, "the kernel's weights", dense);
  const double normalized = options.normalize ? normalizing_scale(name, dense) : 1;

  const std::optional<Weights> factors = factors_of(dense, width);
  stencil.separable = factors.has_value();
  stencil.weights = [given = std::make_shared<const Weights>(factors.value_or(Weights{.x = std::move(dense)})),
                     normalized, scale = options.scale, delta = options.delta](const kernel::OptionReader& arguments) {
    return Weights{scaled_weights(given->x, normalized * arguments.value(scale)), given->y, arguments.value(delta)};
  };
  return graph::stage_filter(stencil_stage(std::move(stencil)));
}

}  // namespace linear

Convolve::Convolve(const Options& options) : Filter(linear::convolve("convolve", options)) {}
Separable::Separable(const Options& options) : Filter(linear::separable("separable", options)) {}

}  // namespace texflow
