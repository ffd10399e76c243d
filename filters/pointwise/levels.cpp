// Convert and Gain.
#include <algorithm>
#include <array>
#include <texflow/pointwise.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/pointwise/embedded.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/report.hpp"

namespace texflow {
namespace {

/// A single number goes to the first `spread` channels. Those that get none get `neutral`.
std::array<double, 4> for_each_channel(const std::vector<double>& values, int spread, double neutral) {
  std::array<double, 4> all{neutral, neutral, neutral, neutral};
  if (values.size() == 1) std::fill_n(all.begin(), spread, values.front());
  std::ranges::copy(values, all.begin());
  return all;
}

Filter convert_filter(const Convert::Options& options) {
  common::check_number("convert", "scale", options.scale);
  common::check_number("convert", "offset", options.offset);
  return {"convert", 1, [options](const std::vector<Node>& inputs) {
            const Format from = inputs.front().format();
            const Format to = common::with_depth(from, options.to);
            const double white = options.rescale ? full_scale(depth_of(to)) / full_scale(depth_of(from)) : 1;
            if (!options.scale.parameter() && !options.offset.parameter() && options.scale.initial() * white == 1 &&
                options.offset.initial() == 0) {
              return to == from ? inputs.front()
                                : common::add_pixel_stage("convert", inputs, to, {.source = embedded::convert}, true);
            }
            const auto write = [options, white](kernel::Arguments& arguments) {
              arguments.set_array("gain", std::vector(4, arguments.value(options.scale) * white));
              arguments.set_array("bias", std::vector(4, arguments.value(options.offset)));
            };
            return common::add_pixel_stage("convert", inputs, to, {.source = embedded::gain, .arguments = write}, true);
          }};
}

Node add_gain(const Gain::Options& options, const Node& input) {
  const Format format = input.format();
  const auto count = std::max(std::ssize(options.gain.initial()), std::ssize(options.bias.initial()));
  require(count <= channels_of(format), "gain: it has numbers for {} channels, but the image is {}", count,
          to_string(format));
  const int spread = channels_of(format) - (options.keep_alpha && common::has_alpha(format) ? 1 : 0);
  const auto write = [options, spread](kernel::Arguments& arguments) {
    arguments.set_array("gain", for_each_channel(arguments.values(options.gain), spread, 1));
    arguments.set_array("bias", for_each_channel(arguments.values(options.bias), spread, 0));
  };
  return common::add_pixel_stage("gain", {input}, format, {.source = embedded::gain, .arguments = write});
}

Filter gain_filter(const Gain::Options& options) {
  for (const auto& [key, values] : {std::pair{"gain", options.gain.initial()}, {"bias", options.bias.initial()}}) {
    require(!values.empty() && values.size() <= 4, "gain: {} takes one to four numbers, not {}", key, values.size());
    common::check_finite("gain", key, values);
  }
  return {"gain", 1, [options](const std::vector<Node>& inputs) { return add_gain(options, inputs.front()); }};
}

}  // namespace

Convert::Convert(const Options& options) : Filter(convert_filter(options)) {}
Gain::Gain(const Options& options) : Filter(gain_filter(options)) {}

}  // namespace texflow
