// The Gaussian's size and weights, by OpenCV's rules.
#include <algorithm>
#include <cmath>

#include "filters/common/options.hpp"
#include "filters/families/linear/embedded.hpp"
#include "filters/families/linear/stages.hpp"
#include "filters/families/linear/stencil.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace linear {
namespace {

using std::exp, std::fmax, std::fmin, std::rint;
#define FUNCTION inline
#define GLOBAL
#define WEIGHT double
#include "filters/families/linear/gaussian_rule.cl"
#undef FUNCTION
#undef GLOBAL
#undef WEIGHT

class GaussianAxes {
 public:
  GaussianAxes(const Gaussian::Options& options, double sigma, double sigma_y, Depth depth)
      : x_{sigma, options.size.width},
        y_{sigma_y > 0 ? sigma_y : sigma, options.size.height},
        bytes_(depth == Depth::u8),
        like_opencv_(options.like == Gaussian::Like::opencv) {}

  [[nodiscard]] Size taps() const { return {taps_of(x_, bytes_), taps_of(y_, bytes_)}; }
  [[nodiscard]] bool quantised() const { return is_quantised(x_, y_, bytes_, like_opencv_); }

  /// Padded with zeros to the taps that the kernel was built for.
  [[nodiscard]] Weights weights(Size room) const { return {padded(x_, room.width), padded(y_, room.height)}; }

 private:
  [[nodiscard]] std::vector<double> padded(const GaussianAxis& axis, int room) const {
    std::vector<double> all(room);
    write_bell(axis, bytes_, quantised(), room, all.data());
    return all;
  }

  GaussianAxis x_;
  GaussianAxis y_;
  bool bytes_;
  bool like_opencv_;
};

GaussianAxes widest_axes(const Gaussian::Options& options, Depth depth) {
  const double sigma = common::largest(options.sigma);
  const bool may_take_sigma = options.sigma_y.parameter() && options.sigma_y.parameter()->range().min <= 0;
  return {options, sigma, std::max(common::largest(options.sigma_y), may_take_sigma ? sigma : 0), depth};
}

/// No run has fewer on its longer axis.
int fewest_taps(const Gaussian::Options& options, Depth depth) {
  const auto least = [](const Number& sigma) {
    return sigma.parameter() ? sigma.parameter()->range().min : sigma.initial();
  };
  const bool bytes = depth == Depth::u8;
  return std::max(taps_of({least(options.sigma), options.size.width}, bytes),
                  taps_of({least(options.sigma_y), options.size.height}, bytes));
}

std::optional<kernel::Setup> weights_on_device(const Gaussian::Options& options, Depth depth, Size room,
                                               const kernel::Situation& situation) {
  // Without doubles, asking for the values says that the host must have them.
  if (!situation.device.has_doubles || !(situation.on_device(options.sigma) || situation.on_device(options.sigma_y)))
    return {};
  const auto write = [options, depth, room,
                      on_device = std::pair(situation.on_device(options.sigma), situation.on_device(options.sigma_y))](
                         kernel::Arguments& arguments) {
    // A range of one value passes a sigma that the host has without rounding it to a float.
    const auto range_of = [&](const Number& sigma, bool is_on_device) {
      return is_on_device ? sigma.parameter().value().range() : Range{arguments.value(sigma), arguments.value(sigma)};
    };
    const Range x = range_of(options.sigma, on_device.first);
    const Range y = range_of(options.sigma_y, on_device.second);
    arguments.pass("sigma", options.sigma);
    arguments.pass("sigma_y", options.sigma_y);
    arguments.set_double("sigma_min", x.min);
    arguments.set_double("sigma_max", x.max);
    arguments.set_double("sigma_y_min", y.min);
    arguments.set_double("sigma_y_max", y.max);
    arguments.set_int("given_x", options.size.width);
    arguments.set_int("given_y", options.size.height);
    arguments.set_int("bytes", static_cast<int>(depth == Depth::u8));
    arguments.set_int("like_opencv", static_cast<int>(options.like == Gaussian::Like::opencv));
    arguments.set_int("room_x", room.width);
    arguments.set_int("room_y", room.height);
    arguments.reserve<float>("x", room.width);
    arguments.reserve<float>("y", room.height);
    arguments.set_work(2);
  };
  return kernel::Setup{.source = embedded::gaussian_setup, .uses = {embedded::gaussian_rule}, .arguments = write};
}

Stencil gaussian_stencil(const std::string& name, const Gaussian::Options& options, Depth depth, Size room) {
  const auto axes = [options, depth](const kernel::OptionReader& values) {
    return GaussianAxes(options, values.value(options.sigma), values.value(options.sigma_y), depth);
  };
  const GaussianAxes widest = widest_axes(options, depth);
  // A sigma that derives so few taps is below 20.
  const bool is_narrow = options.size == Size{} && std::max(room.width, room.height) <= max_tensor_taps;
  return {.name = name,
          .taps = room,
          .anchor = {room.width / 2, room.height / 2},
          .border = options.border,
          .border_value = options.border_value,
          .rounds_half_up = depth == Depth::u8,
          .byte_weights = widest.quantised() || (depth == Depth::u8 && is_narrow),
          .weights = [axes, room](const auto& values) { return axes(values).weights(room); },
          .own_taps = [axes](const auto& values) { return axes(values).taps(); },
          .setup = std::bind_front(weights_on_device, options, depth)};
}

/// A sigma that moves gets a few windows, each at most twice the last, so that a run costs about what its own would.
kernel::StagePtr gaussian_stage(const std::string& name, const Gaussian::Options& options, Depth depth, Size widest) {
  constexpr std::array windows{9, 17, 33, 49, max_fused_taps, max_tensor_taps};
  const bool moves = (options.sigma.parameter() || options.sigma_y.parameter()) && options.size == Size{};
  std::vector<Stencil> narrower;
  for (const int window : windows) {
    if (!moves || window < fewest_taps(options, depth) || (window > max_fused_taps && depth != Depth::u8)) continue;
    if (window >= std::max(widest.width, widest.height)) {
      // The drop-in has many narrow ranges, which so share their kernels. In floats, the padding would spread a NaN.
      if (options.like == Gaussian::Like::opencv && depth <= Depth::s16) widest = {window, window};
      break;
    }
    narrower.push_back(
        gaussian_stencil(name, options, depth, {std::min(window, widest.width), std::min(window, widest.height)}));
  }
  return stencil_stage(gaussian_stencil(name, options, depth, widest), std::move(narrower));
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
  std::vector<double> weights(taps);
  write_bell({0, taps}, false, false, taps, weights.data());
  return weights;
}

Filter gaussian(const std::string& name, const Gaussian::Options& options) {
  check_gaussian(name, options);
  return {name, 1, [name, options](const std::vector<Node>& inputs) {
            const Depth depth = depth_of(inputs[0].format());
            const Size taps = widest_axes(options, depth).taps();
            check_gaussian_taps(name, taps);
            return graph::add_stage(gaussian_stage(name, options, depth, taps), inputs);
          }};
}

}  // namespace linear

Gaussian::Gaussian(const Options& options) : Filter(linear::gaussian("gaussian", options)) {}

}  // namespace texflow
