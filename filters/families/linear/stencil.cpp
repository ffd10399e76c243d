#include "filters/families/linear/stencil.hpp"

#include <algorithm>

#include "filters/common/pixel_stage.hpp"
#include "filters/families/linear/embedded.hpp"
#include "runtime/kernel/footprint.hpp"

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

/// The taps of one axis, and a single weight for the `other`. The delta is left to the columns.
Stencil one_pass(const Stencil& both, int Size::*axis, std::vector<double> Weights::*other, double weight) {
  const auto along = [axis](Size taps) { return axis == &Size::width ? Size{taps.width, 1} : Size{1, taps.height}; };
  Stencil pass = both;
  pass.taps = along(both.taps);
  pass.in_words = weight != 1;
  pass.byte_weights = both.byte_weights && pass.in_words;
  pass.weights = [all = both.weights, other, weight](const kernel::OptionReader& options) {
    Weights weights = all(options);
    weights.*other = {weight};
    if (other == &Weights::y) weights.delta = 0;
    return weights;
  };
  if (both.own_taps) pass.own_taps = [all = both.own_taps, along](const auto& options) { return along(all(options)); };
  return pass;
}

class StencilStage final : public kernel::Stage {
 public:
  explicit StencilStage(Stencil stencil, std::vector<Stencil> narrower = {})
      : Stage(stencil.name, Kind::neighbourhood), stencil_(std::move(stencil)) {
    for (Stencil& each : narrower) {
      narrower_taps_.push_back(each.taps);
      narrower_.push_back(std::make_shared<StencilStage>(std::move(each)));
    }
  }

  [[nodiscard]] std::span<const kernel::StagePtr> cheaper_forms() const override { return narrower_; }

  [[nodiscard]] std::size_t cheapest_form(const kernel::OptionReader& options) const override {
    const Size own = stencil_.own_taps(options);
    const auto holds = [own](Size room) { return own.width <= room.width && own.height <= room.height; };
    return std::ranges::find_if(narrower_taps_, holds) - narrower_taps_.begin();
  }

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    return common::with_depth(inputs[0], stencil_.to);
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    return {inputs[0].size.width, inputs[0].size.height + stencil_.added_rows};
  }

  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& /*whole*/) const override {
    return kernel::window_footprint(stencil_.taps.height, stencil_.anchor.y, stencil_.border);
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    return stencil_code(stencil_, situation, embedded::stencil_pixel, false);
  }

  // The tensor cores do a kernel of many taps in the time that the other variants need for a few.
  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    const auto [fewer, more] = std::minmax(stencil_.taps.width, stencil_.taps.height);
    const bool is_wide = stencil_.separable && fewer == 1 && (more > max_fused_taps || stencil_.in_words);
    auto all = is_wide ? wide_variants(stencil_, situation) : float_variants(stencil_, situation);
    if (situation.device.is_cpu()) all.insert(all.begin(), cpu_variant(stencil_, situation));
    if (is_wide) return all;
    const auto tensor = tensor_variants(stencil_, situation);
    const bool few_taps = !stencil_.byte_weights && stencil_.taps.width * stencil_.taps.height <= 9;
    all.insert(few_taps ? all.end() : all.begin(), tensor.begin(), tensor.end());
    return all;
  }

  [[nodiscard]] std::vector<kernel::StagePtr> split(const kernel::Situation& situation) const override {
    const auto [fewer, more] = std::minmax(stencil_.taps.width, stencil_.taps.height);
    if (!stencil_.separable || fewer == 1 || more <= max_fused_taps || fuses_on_tensor_cores(stencil_, situation))
      return {};
    const Margin extra = rows_between_passes(stencil_, situation.inputs[0].margin);
    const bool in_words = stencil_.rounds_half_up && !stencil_.setup_for(situation);
    Stencil rows = one_pass(stencil_, &Size::width, &Weights::y, in_words ? 256 : 1);
    rows.name += " rows";
    rows.anchor.y = extra.top;
    rows.to = in_words ? Depth::u16 : Depth::f32;
    rows.rounds_half_up = false;
    rows.added_rows = extra.top + extra.bottom;

    Stencil columns = one_pass(stencil_, &Size::height, &Weights::x, in_words ? 0x1p-8 : 1);
    columns.name += " columns";
    columns.anchor = {0, stencil_.anchor.y - extra.top};
    if (stencil_.border == Border::constant) columns.border = Border::replicate;
    columns.border_value = {};
    columns.to = situation.output.depth();
    columns.added_rows = -rows.added_rows;
    return {stencil_stage(rows), stencil_stage(columns)};
  }

  [[nodiscard]] bool is_exact(const kernel::Situation& /*situation*/) const override { return stencil_.byte_weights; }

  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override {
    return to_string(stencil_.taps) + (stencil_.byte_weights ? " bytes" : stencil_.separable ? " separable" : "");
  }

 private:
  Stencil stencil_;
  std::vector<kernel::StagePtr> narrower_;
  std::vector<Size> narrower_taps_;
};

}  // namespace

bool Stencil::has_parameters() const {
  const kernel::OptionReader probe;
  weights(probe);
  return probe.asked() != 0;
}

AnchoredWeights Stencil::own_weights(const kernel::OptionReader& options) const {
  AnchoredWeights own{weights(options), anchor};
  if (!own_taps) return own;
  const auto trim = [](std::vector<double>& all, int& centre, int kept) {
    const int padding = std::max(static_cast<int>(all.size()) - kept, 0) / 2;
    all = {all.begin() + padding, all.end() - padding};
    centre -= padding;
  };
  const Size kept = own_taps(options);
  trim(own.weights.x, own.anchor.x, kept.width);
  trim(own.weights.y, own.anchor.y, kept.height);
  return own;
}

kernel::StagePtr stencil_stage(Stencil stencil, std::vector<Stencil> narrower) {
  return std::make_shared<StencilStage>(std::move(stencil), std::move(narrower));
}

kernel::Code stencil_code(const Stencil& stencil, const kernel::Situation& situation, const Source& source,
                          bool baked) {
  kernel::Code code{.source = source,
                    .uses = {embedded::stencil_rounding},
                    .defines = {{"SEPARABLE", stencil.separable}, {"HALF_UP", stencil.rounds_half_up}},
                    .ports = {{.border = stencil.border, .border_value = stencil.border_value, .reads_margin = true}}};
  if (baked) code.defines.insert(code.defines.end(), {{"TAPS_X", stencil.taps.width}, {"TAPS_Y", stencil.taps.height}});
  code.setup = stencil.setup_for(situation);
  code.arguments = [stencil, baked, on_host = !code.setup](kernel::Arguments& arguments) {
    const auto [weights, anchor] = !on_host ? AnchoredWeights{{}, stencil.anchor}
                                   : baked  ? AnchoredWeights{stencil.weights(arguments), stencil.anchor}
                                            : stencil.own_weights(arguments);
    arguments.set_float("start", stencil.rounds_half_up ? half_up_start : weights.delta);
    arguments.set_int("anchor_x", anchor.x);
    arguments.set_int("anchor_y", anchor.y);
    const auto pass = [&](const char* name, const std::vector<double>& values) {
      if (baked) return arguments.set_array(name, values);
      arguments.set_table(name, std::vector<float>(values.begin(), values.end()));
    };
    if (on_host) pass("x", weights.x);
    if (on_host && stencil.separable) pass("y", weights.y);
    if (baked) return;
    arguments.set_int("taps_x", stencil.taps.width - 2 * (stencil.anchor.x - anchor.x));
    arguments.set_int("taps_y", stencil.taps.height - 2 * (stencil.anchor.y - anchor.y));
  };
  return code;
}

}  // namespace texflow::linear
