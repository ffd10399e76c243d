#include "filters/linear/stencil.hpp"

#include <algorithm>

#include "filters/common/pixel_stage.hpp"
#include "filters/linear/embedded.hpp"

namespace texflow::linear {
namespace {

/// Rows of the input that the pass along rows must give beyond its own, so that the other needs no more.
Margin rows_between_passes(const Stencil& stencil, const Margin& margin) {
  const Margin reach{.top = stencil.anchor.y, .bottom = stencil.taps.height - 1 - stencil.anchor.y};
  if (margin.top >= reach.top && margin.bottom >= reach.bottom) return reach;
  // One filtered row of the constant stands for all of them.
  const int constant_row = stencil.border == Border::constant ? 1 : 0;
  return {.top = margin.top + constant_row, .bottom = margin.bottom + constant_row};
}

class StencilStage final : public kernel::Stage {
 public:
  explicit StencilStage(Stencil stencil) : Stage(stencil.name, Kind::neighbourhood), stencil_(std::move(stencil)) {}

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    return common::with_depth(inputs[0], stencil_.to);
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    return {inputs[0].size.width, inputs[0].size.height + stencil_.added_rows};
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    return stencil_code(stencil_, situation, embedded::stencil_pixel, false);
  }

  // The tensor cores do a kernel of many taps in the time that the other variants need for a few.
  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    auto all = float_variants(stencil_, situation);
    const auto tensor = tensor_variants(stencil_, situation);
    // Stores that start inside a word cost them more than the other variants.
    const int taps = stencil_.taps.width * stencil_.taps.height;
    const bool few_taps = stencil_.byte_weights ? situation.output.alignment < 4 && taps <= 15 * 15 : taps <= 9;
    all.insert(few_taps ? all.end() : all.begin(), tensor.begin(), tensor.end());
    return all;
  }

  [[nodiscard]] std::vector<kernel::StagePtr> split(const kernel::Situation& situation) const override {
    const auto [fewer, more] = std::minmax(stencil_.taps.width, stencil_.taps.height);
    if (!stencil_.separable || fewer == 1 || more <= max_fused_taps) return {};
    const Margin extra = rows_between_passes(stencil_, situation.inputs[0].margin);
    const auto both = stencil_.weights;
    return {stencil_stage({.name = name() + " rows",
                           .taps = {stencil_.taps.width, 1},
                           .anchor = {stencil_.anchor.x, extra.top},
                           .border = stencil_.border,
                           .border_value = stencil_.border_value,
                           .to = Depth::f32,
                           .added_rows = extra.top + extra.bottom,
                           .weights =
                               [both](const auto& arguments) {
                                 return Weights{both(arguments).x, {1}};
                               },
                           .setup = stencil_.setup}),
            stencil_stage({.name = name() + " columns",
                           .taps = {1, stencil_.taps.height},
                           .anchor = {0, stencil_.anchor.y - extra.top},
                           .border = stencil_.border == Border::constant ? Border::replicate : stencil_.border,
                           .to = situation.output.depth(),
                           .rounds_half_up = stencil_.rounds_half_up,
                           .added_rows = -extra.top - extra.bottom,
                           .weights =
                               [both](const auto& arguments) {
                                 Weights weights = both(arguments);
                                 weights.x = {1};
                                 return weights;
                               },
                           .setup = stencil_.setup})};
  }

  [[nodiscard]] bool is_exact(const kernel::Situation& /*situation*/) const override { return stencil_.byte_weights; }

  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override {
    return to_string(stencil_.taps) + (stencil_.byte_weights ? " bytes" : stencil_.separable ? " separable" : "");
  }

 private:
  Stencil stencil_;
};

}  // namespace

kernel::StagePtr stencil_stage(Stencil stencil) { return std::make_shared<StencilStage>(std::move(stencil)); }

kernel::Code stencil_code(const Stencil& stencil, const kernel::Situation& situation, const Source& source,
                          bool baked) {
  kernel::Code code{.source = source,
                    .uses = {embedded::stencil_rounding},
                    .defines = {{"SEPARABLE", stencil.separable}, {"HALF_UP", stencil.rounds_half_up}},
                    .ports = {{.border = stencil.border, .border_value = stencil.border_value, .reads_margin = true}}};
  if (baked) code.defines.insert(code.defines.end(), {{"TAPS_X", stencil.taps.width}, {"TAPS_Y", stencil.taps.height}});
  code.setup = stencil.setup_for(situation);
  code.arguments = [stencil, baked, on_host = !code.setup](kernel::Arguments& arguments) {
    const Weights weights = on_host ? stencil.weights(arguments) : Weights{};
    arguments.set_float("start", stencil.rounds_half_up ? -128 + 0x1p-17 : weights.delta);
    arguments.set_int("anchor_x", stencil.anchor.x);
    arguments.set_int("anchor_y", stencil.anchor.y);
    const auto pass = [&](const char* name, const std::vector<double>& values) {
      if (baked) return arguments.set_array(name, values);
      arguments.set_table(name, std::vector<float>(values.begin(), values.end()));
    };
    if (on_host) pass("x", weights.x);
    if (on_host && stencil.separable) pass("y", weights.y);
    if (baked) return;
    arguments.set_int("taps_x", stencil.taps.width);
    arguments.set_int("taps_y", stencil.taps.height);
  };
  return code;
}

}  // namespace texflow::linear
