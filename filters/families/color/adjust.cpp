#include <texflow/color.hpp>
#include <texflow/statistics.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/families/color/embedded.hpp"
#include "runtime/core/errors.hpp"

namespace texflow {
namespace color {
namespace {

bool changes(const Number& option, double neutral) { return option.parameter() || option.initial() != neutral; }

kernel::Code adjust_code(const Adjust::Options& options, bool grey_only) {
  return {.source = embedded::adjust,
          .uses = {embedded::colour_math},
          .defines = {{"GREY_ONLY", grey_only},
                      {"BRIGHTNESS", changes(options.brightness, 1)},
                      {"CONTRAST", changes(options.contrast, 1) && !grey_only},
                      {"SATURATION", changes(options.saturation, 1)},
                      {"HUE", changes(options.hue, 0)}},
          .arguments = [options](kernel::Arguments& arguments) {
            arguments.pass("brightness", options.brightness);
            arguments.pass("contrast", options.contrast);
            arguments.pass("saturation", options.saturation);
            arguments.pass("hue", options.hue);
          }};
}

Filter adjust_filter(const Adjust::Options& options) {
  for (const auto& [key, factor] : {std::pair{"brightness", options.brightness},
                                    {"contrast", options.contrast},
                                    {"saturation", options.saturation}}) {
    common::check_number("adjust", key, factor);
    require(factor.initial() >= 0, "adjust: {} must not be negative, but is {}; 1 changes nothing", key,
            factor.initial());
  }
  common::check_number("adjust", "hue", options.hue);
  require(std::abs(options.hue.initial()) <= 0.5, "adjust: hue is in turns, from -0.5 to 0.5, not {}",
          options.hue.initial());
  return {"adjust", 1, [options](const std::vector<Node>& inputs) {
            if (changes(options.contrast, 1)) {
              const Node grey = common::add_pixel_stage("adjust", inputs, Format::f32x1, adjust_code(options, true));
              return common::add_stage_with_value("adjust", inputs[0], grey | Mean(), inputs[0].format(),
                                                  adjust_code(options, false));
            }
            return common::add_pixel_stage("adjust", inputs, inputs.front().format(), adjust_code(options, false));
          }};
}

}  // namespace
}  // namespace color

Adjust::Adjust(const Options& options) : Filter(color::adjust_filter(options)) {}

}  // namespace texflow
