// Convert and Gain.
#include <algorithm>
#include <texflow/pointwise.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/families/pointwise/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace {

Node add_conversion(const Convert::Options& options, const Node& input) {
  const Format from = input.format();
  const Format to = common::with_depth(from, options.to);
  const double white = options.rescale ? full_scale(depth_of(to)) / full_scale(depth_of(from)) : 1;
  const bool varies = options.scale.parameter().has_value();
  const Number scale = varies ? options.scale : options.scale.initial() * white;
  const bool scales = varies || scale.initial() != 1 || options.offset.parameter() || options.offset.initial() != 0;
  if (!scales && to == from) return input;
  kernel::Code code{.source = embedded::convert, .defines = {{"SCALES", scales}}};
  if (scales) {
    code.arguments = [scale, offset = options.offset, rest = varies ? white : 1](kernel::Arguments& arguments) {
      arguments.pass("scale", scale);
      arguments.pass("offset", offset);
      arguments.set_float("white", rest);
    };
  }
  return common::add_pixel_stage("convert", {input}, to, std::move(code), true);
}

Filter convert_filter(const Convert::Options& options) {
  common::check_number("convert", "scale", options.scale);
  common::check_number("convert", "offset", options.offset);
  return {"convert", 1, [options](const std::vector<Node>& inputs) { return add_conversion(options, inputs.front()); }};
}

Node add_gain(const Gain::Options& options, const Node& input) {
  const Format format = input.format();
  const auto gains = static_cast<int>(options.gain.initial().size());
  const auto biases = static_cast<int>(options.bias.initial().size());
  require(std::max(gains, biases) <= channels_of(format), "gain: it has numbers for {} channels, but the image is {}",
          std::max(gains, biases), to_string(format));
  const int spread = channels_of(format) - (options.keep_alpha && common::has_alpha(format) ? 1 : 0);
  const auto write = [options](kernel::Arguments& arguments) {
    arguments.pass("gain", options.gain);
    arguments.pass("bias", options.bias);
  };
  return common::add_pixel_stage("gain", {input}, format,
                                 {.source = embedded::gain,
                                  .defines = {{"GAINS", gains}, {"BIASES", biases}, {"SPREAD", spread}},
                                  .arguments = write});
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
