// Turns a script into a filter. Units, alpha and linear light are settled stage by stage, from the node that each
// one meets.
#include <fmt/format.h>

#include <algorithm>
#include <texflow/pointwise.hpp>
#include <texflow/text.hpp>

#include "filters/common/pixel_stage.hpp"
#include "filters/pointwise/alpha.hpp"
#include "filters/pointwise/light.hpp"
#include "filters/script/script.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace text {
namespace {

bool mixes_pixels(const ScriptStage& stage) {
  return stage.declaration->role == Role::spatial || stage.declaration->role == Role::resampling;
}

// A stage that picks its result's depth makes data, such as a gradient, and not light.
bool works_on_light(const ScriptStage& stage) {
  const auto sets_depth = [](const Setting& setting) { return setting.key.text == "to"; };
  return mixes_pixels(stage) && std::ranges::none_of(stage.statement.settings, sets_depth);
}

Filter repeated_stage(const ScriptStage& stage, const Filter& filter) {
  return stage.times == 1 ? filter : filter.times(stage.times);
}

Node apply_to_labels(const Script& script, Node node) {
  for (const ScriptStage& stage : script.stages) {
    const StageDeclaration& declaration = *stage.declaration;
    if (declaration.role != Role::resampling && declaration.role != Role::placement) continue;
    std::any options = stage_options(stage, 1);
    // A colour for the border is no label.
    for (const KeyDeclaration& key : declaration.keys) {
      if (key.units == Units::pixel) key.assign(options, "0", {});
    }
    if (declaration.for_masks) declaration.for_masks(options);
    node = node | repeated_stage(stage, declaration.make(options));
  }
  return node;
}

// The stage for an image that is in linear light or premultiplied, with its border's colour made so too.
// On an image with alpha, a colour of three values is opaque.
Filter with_treated_border(const ScriptStage& stage, Format format, bool linear, bool alpha, bool premultiplied) {
  const StageDeclaration& declaration = *stage.declaration;
  const auto& settings = stage.statement.settings;
  const auto given = std::ranges::find_if(settings, [](const Setting& one) { return one.key.text == "border_value"; });
  const auto key = std::ranges::find(declaration.keys, "border_value", &KeyDeclaration::name);
  if (given == settings.end() || key == declaration.keys.end() || !(linear || alpha)) {
    return stage_for(stage, depth_of(format));
  }
  std::vector<double> colour = Value<Numbers>::parse(given->value.text, {.unit = 1 / 255.0}).initial();
  const int channels = channels_of(format);
  if (alpha && colour.size() == 3) colour.push_back(1);
  if (alpha && channels == 2 && colour.size() == 4) colour = {colour.front(), colour.back()};
  colour.resize(channels, colour.size() == 1 ? colour.front() : 0);
  if (linear || !is_float(depth_of(format))) {
    for (double& value : colour) value = std::clamp(value, 0.0, 1.0);
  }
  for (int c = 0; c < (channels > 2 ? 3 : 1); ++c) {
    colour[c] = (linear ? pointwise::linear_light(colour[c]) : colour[c]) * (premultiplied ? colour.back() : 1);
  }
  const double white = full_scale(depth_of(format));
  std::any options = stage_options(stage, white / 255);
  key->assign(options, fmt::format("{}", fmt::join(colour, ",")), {.unit = white});
  return declaration.make(options);
}

Node apply_to_picture(const Script& script, const Treatment& treatment, Node node) {
  std::optional<Depth> encoded;  // Set while the node is in linear light.
  const auto leave_linear = [&] {
    if (encoded) node = node | ToSrgb({.to = encoded});
    encoded.reset();
  };
  for (const ScriptStage& stage : script.stages) {
    const Depth depth = depth_of(node.format());
    if (!treatment.linear || !works_on_light(stage)) {
      leave_linear();
    } else if (depth == Depth::u8 || depth == Depth::u16) {
      encoded = depth;
      node = node | ToLinear();
    }
    const bool alpha = treatment.alpha && common::has_alpha(node.format());
    const auto& keeps_flat = stage.declaration->keeps_flat;
    const bool keeps_alpha = alpha && keeps_flat && !keeps_flat(stage_options(stage, 1));
    const bool premultiplied = alpha && mixes_pixels(stage) && !keeps_alpha;
    const Filter filter =
        repeated_stage(stage, with_treated_border(stage, node.format(), encoded.has_value(), alpha, premultiplied));
    const Node result = premultiplied ? pointwise::premultiplied(filter, {node}, true) : node | filter;
    node = keeps_alpha ? pointwise::with_alpha_of(result, node) : result;
  }
  leave_linear();
  return node;
}

}  // namespace

Filter make_filter(Script script, const Treatment& treatment) {
  return {"pipeline", 1,
          [script = std::make_shared<const Script>(std::move(script)), treatment](const std::vector<Node>& inputs) {
            return treatment.mask ? apply_to_labels(*script, inputs.front())
                                  : apply_to_picture(*script, treatment, inputs.front());
          }};
}

}  // namespace text

Filter parse_pipeline(std::string_view text, const TextOptions& options) {
  return text::make_filter(text::read_script(text, options.directory), {.alpha = options.alpha});
}

}  // namespace texflow
