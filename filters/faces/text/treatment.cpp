// Turns a script into a filter. Units, alpha, linear light and holes are settled stage by stage, from the node that
// each one meets.
#include <fmt/format.h>

#include <algorithm>
#include <texflow/arithmetic.hpp>

#include "filters/common/pixel_stage.hpp"
#include "filters/faces/text/holes.hpp"
#include "filters/faces/text/light.hpp"
#include "filters/faces/text/script.hpp"
#include "filters/families/pointwise/alpha.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::text {
namespace {

bool mixes_pixels(const ScriptStage& stage) {
  return stage.declaration->role == Role::spatial || stage.declaration->role == Role::resampling;
}

// A stage that picks its result's depth makes data, such as a gradient, and not light.
bool works_on_light(const ScriptStage& stage) {
  return mixes_pixels(stage) && !only_moves(stage) && !given_value(stage, "to");
}

bool ignores_curves(const ScriptStage& stage, Format format, Alpha alpha) {
  const auto& ranks = stage.declaration->ranks;
  return ranks && ranks(stage_options(stage, 1)) && !(alpha == Alpha::weighs && common::has_alpha(format));
}

Node apply_to_labels(const ParsedScript& script, Node node) {
  for (const ScriptStage& stage : script.stages) {
    const StageDeclaration& declaration = *stage.declaration;
    if (declaration.role != Role::resampling && declaration.role != Role::placement) continue;
    std::any options = stage_options(stage, 1);
    // A colour for the border is no label.
    for (const KeyDeclaration& key : declaration.keys) {
      if (key.units == Units::pixel) key.assign(options, "0", {});
    }
    if (declaration.for_masks) declaration.for_masks(options);
    node = node | repeated(stage, declaration.make(options));
  }
  return node;
}

// Text makes `gain` and `lut` pass over the last of two or four channels, unless that is data.
Filter on_every_channel(ScriptStage stage, Depth depth) {
  if (stage.declaration->key("keep_alpha") != nullptr && !given_value(stage, "keep_alpha")) {
    stage.statement.settings.push_back({{"keep_alpha"}, {"false"}});
    stage.made.clear();
  }
  return stage_for(stage, depth);
}

// The stage for an image that is in linear light (unless `light` is null) or premultiplied, with its border's colour
// made so too. On an image with alpha, a colour of three values is opaque.
Filter with_treated_border(const ScriptStage& stage, Format format, const Light* light, bool alpha,
                           bool premultiplied) {
  const StageDeclaration& declaration = *stage.declaration;
  const auto given = given_value(stage, "border_value");
  const KeyDeclaration* key = declaration.key("border_value");
  const bool linear = light != nullptr;
  if (!given || key == nullptr || !(linear || alpha)) return stage_for(stage, depth_of(format));
  std::vector<double> colour = Value<Numbers>::parse(*given, {.unit = 1 / 255.0}).initial();
  const int channels = channels_of(format);
  if (alpha && colour.size() == 3) colour.push_back(1);
  if (alpha && channels == 2 && colour.size() == 4) colour = {colour.front(), colour.back()};
  colour.resize(channels, colour.size() == 1 ? colour.front() : 0);
  if (linear || !is_float(depth_of(format))) {
    for (double& value : colour) value = std::clamp(value, 0.0, 1.0);
  }
  for (int c = 0; c < (channels > 2 ? 3 : 1); ++c) {
    colour[c] = (linear ? light->of(colour[c]) : colour[c]) * (premultiplied ? colour.back() : 1);
  }
  const double white = full_scale(depth_of(format));
  std::any options = stage_options(stage, white / 255);
  key->assign(options, fmt::format("{}", fmt::join(colour, ",")), {.unit = white});
  return declaration.make(options);
}

Node colours_of(const Node& image) {
  return image | Channels({channels_of(image.format()) == 2 ? std::vector{0} : std::vector{0, 1, 2}});
}

// The values of white and of opaque alpha. They differ after a stage such as `sobel` has changed the depth.
struct Scales {
  double white;
  double opaque;
};

Node apply_stage(const ScriptStage& stage, const Node& node, Alpha meaning, const Light* light, Scales scales) {
  const bool has_alpha = common::has_alpha(node.format());
  const Depth depth = depth_of(node.format());
  const auto has = [&](const auto& trait) { return trait && trait(stage_options(stage, 1)); };
  if (has_alpha && meaning == Alpha::data && has(stage.declaration->composites)) {
    const Node data = node | Channels({std::vector{channels_of(node.format()) - 1}});
    return Merge({.images = 2})(colours_of(node) | repeated(stage, stage_for(stage, depth)), data);
  }
  if (has_alpha && meaning == Alpha::data && stage.declaration->role == Role::colour) {
    return node | repeated(stage, on_every_channel(stage, depth));
  }
  const bool alpha = has_alpha && meaning == Alpha::weighs;
  if (alpha && has(stage.declaration->tests_colours))
    return colours_of(node) | repeated(stage, stage_for(stage, depth));
  const bool keeps_alpha = alpha && spares_alpha(stage);
  // What is only moved keeps the colours that lie under transparency.
  const bool premultiplied = alpha && mixes_pixels(stage) && !keeps_alpha && !only_moves(stage);
  const Filter filter = repeated(stage, with_treated_border(stage, node.format(), light, alpha, premultiplied));
  const Node result = premultiplied ? pointwise::premultiplied(filter, {node}, true) : node | filter;
  // A conversion that suits the colours' scale would spoil an alpha that has another.
  const bool converts = stage.declaration->role == Role::colour && depth != Depth::s32 &&
                        depth_of(result.format()) != depth && depth_of(result.format()) != Depth::s32 &&
                        channels_of(result.format()) == channels_of(node.format());
  if (!keeps_alpha && !(alpha && converts && scales.opaque != scales.white)) return result;
  const double opaque = opaque_after(stage, node.format(), result.format(), scales.opaque);
  return pointwise::with_alpha_of(result, node, opaque / scales.opaque);
}

Node apply_to_picture(const ParsedScript& script, const Treatment& treatment, Node node) {
  const Light light(treatment.curve);
  std::optional<Holes> holes;
  const Depth first = depth_of(node.format());
  // No sample of an integer image can be -9999.5, or a NaN.
  if (treatment.no_data && (is_float(first) || saturate(*treatment.no_data, first) == *treatment.no_data)) {
    holes.emplace(node, *treatment.no_data);
  }
  std::optional<Depth> encoded;  // Set while the node is in linear light.
  const auto leave_linear = [&] {
    if (encoded) node = node | light.encoding(*encoded);
    encoded.reset();
  };
  Scales scales{full_scale(first), full_scale(first)};
  for (const ScriptStage& stage : script.stages) {
    const Depth depth = depth_of(node.format());
    if (!treatment.linear || !works_on_light(stage)) {
      leave_linear();
    } else if ((depth == Depth::u8 || depth == Depth::u16) && !ignores_curves(stage, node.format(), treatment.alpha)) {
      encoded = depth;
      node = node | light.decoding();
    }
    if (depth_of(node.format()) != depth) scales.white = scales.opaque = full_scale(depth_of(node.format()));
    const Node result = apply_stage(stage, node, treatment.alpha, encoded ? &light : nullptr, scales);
    scales.opaque = opaque_after(stage, node.format(), result.format(), scales.opaque);
    if (resets_scale(stage, depth_of(result.format()))) scales.white = full_scale(depth_of(result.format()));
    node = holes ? holes->apply(stage, node, result) : result;
  }
  leave_linear();
  return holes ? holes->marked(node) : node;
}

}  // namespace

Filter make_filter(ParsedScript script, const Treatment& treatment) {
  return {
      "pipeline", 1,
      [script = std::make_shared<const ParsedScript>(std::move(script)), treatment](const std::vector<Node>& inputs) {
        return treatment.mask ? apply_to_labels(*script, inputs.front())
                              : apply_to_picture(*script, treatment, inputs.front());
      }};
}

}  // namespace texflow::text
