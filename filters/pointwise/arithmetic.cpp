// Convert, Gain, and arithmetic on two images.
#include <algorithm>
#include <array>
#include <cfloat>
#include <texflow/pointwise.hpp>

#include "filters/pointwise/embedded.hpp"
#include "filters/pointwise/pixel_stage.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/report.hpp"
#include "runtime/kernel/dialect/embedded.hpp"

namespace texflow {
namespace {

void check_factors(std::string_view stage, std::string_view option, const std::vector<double>& values,
                   std::size_t most) {
  require(!values.empty() && values.size() <= most, "{}: {} takes {}, not {}", stage, option,
          most == 1 ? "one number" : "one to four numbers", values.size());
  for (const double value : values) {
    require(std::abs(value) <= FLT_MAX, "{}: {} must be a finite 32-bit float, not {}", stage, option, value);
  }
}

void check_factor(std::string_view stage, std::string_view option, const Number& value) {
  check_factors(stage, option, value.parameter() ? value.parameter()->initial() : std::vector{value.initial()}, 1);
}

std::array<double, 4> for_each_channel(const std::vector<double>& values, double neutral) {
  std::array<double, 4> all{};
  all.fill(values.size() == 1 ? values.front() : neutral);
  std::ranges::copy(values, all.begin());
  return all;
}

Filter convert_filter(const Convert::Options& options) {
  check_factor("convert", "scale", options.scale);
  check_factor("convert", "offset", options.offset);
  return {"convert", 1, [options](const std::vector<Node>& inputs) {
            const Format from = inputs.front().format();
            const Format to = pointwise::with_depth(from, options.to.value_or(depth_of(from)));
            const double white = options.rescale ? full_scale(depth_of(to)) / full_scale(depth_of(from)) : 1;
            if (!options.scale.parameter() && !options.offset.parameter() && options.scale.initial() * white == 1 &&
                options.offset.initial() == 0) {
              return to == from ? inputs.front()
                                : pointwise::add_pixel_stage("convert", inputs, to, {.source = embedded::copy});
            }
            const auto write = [options, white](kernel::Arguments& arguments) {
              arguments.set_array("gain", std::vector(4, arguments.value(options.scale) * white));
              arguments.set_array("bias", std::vector(4, arguments.value(options.offset)));
            };
            return pointwise::add_pixel_stage("convert", inputs, to, {.source = embedded::gain, .arguments = write});
          }};
}

Filter gain_filter(const Gain::Options& options) {
  check_factors("gain", "gain", options.gain.initial(), 4);
  check_factors("gain", "bias", options.bias.initial(), 4);
  const auto write = [options](kernel::Arguments& arguments) {
    arguments.set_array("gain", for_each_channel(arguments.values(options.gain), 1));
    arguments.set_array("bias", for_each_channel(arguments.values(options.bias), 0));
  };
  const auto count = std::max(std::ssize(options.gain.initial()), std::ssize(options.bias.initial()));
  return {"gain", 1, [write, count](const std::vector<Node>& inputs) {
            const Format format = inputs.front().format();
            require(count <= channels_of(format), "gain: it has numbers for {} channels, but the image is {}", count,
                    to_string(format));
            return pointwise::add_pixel_stage("gain", inputs, format, {.source = embedded::gain, .arguments = write});
          }};
}

Filter two_image_filter(const std::string& name, const kernel::Code& code) {
  return {name, 2, [name, code](const std::vector<Node>& inputs) {
            require(inputs[0].format() == inputs[1].format(), "{}: its images must have one format, not {} and {}",
                    name, to_string(inputs[0].format()), to_string(inputs[1].format()));
            return pointwise::add_pixel_stage(name, inputs, inputs[0].format(), code);
          }};
}

Filter weighted_sum_filter(const std::string& name, const Blend::Options& options) {
  check_factor(name, "alpha", options.alpha);
  check_factor(name, "beta", options.beta);
  check_factor(name, "gamma", options.gamma);
  const auto write = [options](kernel::Arguments& arguments) {
    arguments.set_float("alpha", arguments.value(options.alpha));
    arguments.set_float("beta", arguments.value(options.beta));
    arguments.set_float("gamma", arguments.value(options.gamma));
  };
  return two_image_filter(name, {.source = embedded::blend, .arguments = write});
}

Filter multiply_filter(const Multiply::Options& options) {
  check_factor("multiply", "scale", options.scale);
  const auto write = [options](kernel::Arguments& arguments) {
    arguments.set_float("scale", arguments.value(options.scale));
  };
  return two_image_filter("multiply", {.source = embedded::multiply, .arguments = write});
}

}  // namespace

Convert::Convert(const Options& options) : Filter(convert_filter(options)) {}
Gain::Gain(const Options& options) : Filter(gain_filter(options)) {}
Add::Add() : Filter(weighted_sum_filter("add", {.alpha = 1, .beta = 1})) {}
Subtract::Subtract() : Filter(weighted_sum_filter("subtract", {.alpha = 1, .beta = -1})) {}
Multiply::Multiply(const Options& options) : Filter(multiply_filter(options)) {}
Blend::Blend(const Options& options) : Filter(weighted_sum_filter("blend", options)) {}

}  // namespace texflow
