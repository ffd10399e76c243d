#include <texflow/color.hpp>

#include "filters/color/embedded.hpp"
#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "runtime/core/report.hpp"

namespace texflow {
namespace color {
namespace {

class FoldStage final : public kernel::Stage {
 public:
  explicit FoldStage(Size size) : Stage("adjust_sums", Kind::neighbourhood), size_(size) {}
  [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override { return Format::f32x2; }
  [[nodiscard]] Size output_size(std::span<const kernel::Operand> /*inputs*/,
                                 const kernel::OptionReader& /*options*/) const override {
    return size_;
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {.source = embedded::fold_sums};
  }

 private:
  Size size_;
};

/// Takes a sum and its count in one pixel, and an image whose size the result gets.
struct SpreadStage final : kernel::Stage {
  SpreadStage() : Stage("adjust_mean", Kind::map) {}
  [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override { return Format::f32x1; }
  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    return inputs[1].size;
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {.source = embedded::spread_mean, .ports = {{"total"}, {"sized"}}};
  }
};

/// The mean of `grey` in every pixel of an image like `sized`.
Node mean_everywhere(Node grey, const Node& sized) {
  for (const Size size : {Size{256, 128}, Size{32, 8}, Size{16, 1}, Size{1, 1}}) {
    grey = graph::add_stage(std::make_shared<FoldStage>(size), {grey});
  }
  return graph::add_stage(std::make_shared<SpreadStage>(), {grey, sized});
}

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
  return {"adjust", 1, [options](std::vector<Node> inputs) {
            if (changes(options.contrast, 1)) {
              const Node grey = common::add_pixel_stage("adjust", inputs, Format::f32x1, adjust_code(options, true));
              inputs.push_back(mean_everywhere(grey, inputs.front()));
            }
            return common::add_pixel_stage("adjust", inputs, inputs.front().format(), adjust_code(options, false));
          }};
}

}  // namespace
}  // namespace color

Adjust::Adjust(const Options& options) : Filter(color::adjust_filter(options)) {}

}  // namespace texflow
