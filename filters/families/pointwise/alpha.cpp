// Premultiplying and back.
#include "filters/families/pointwise/alpha.hpp"

#include <texflow/pointwise.hpp>

#include "filters/common/pixel_stage.hpp"
#include "filters/families/pointwise/embedded.hpp"
#include "runtime/core/errors.hpp"

namespace texflow {
namespace {

/// The values are in the units of the depth `units`, by default the input's.
Filter alpha_filter(const std::string& name, Source source, std::optional<Depth> to = {},
                    std::optional<Depth> units = {}) {
  return {name, 1, [name, source, to, units](const std::vector<Node>& inputs) {
            const Format format = inputs.front().format();
            require(common::has_alpha(format), "{}: it needs alpha, the last of two or four channels, not {}", name,
                    to_string(format));
            return common::add_pixel_stage(
                name, inputs, common::with_depth(format, to),
                {.source = source, .defines = {{"UNITS", static_cast<int>(units.value_or(depth_of(format)))}}});
          }};
}

}  // namespace

Node pointwise::premultiplied(const Filter& filter, std::vector<Node> inputs, bool gives_colours) {
  const Format format = inputs.front().format();
  // Nothing uses this result of an image with alpha, so it never runs. It tells the format to return to.
  Node plain = filter(inputs);
  if (!common::has_alpha(format)) return plain;
  for (Node& input : inputs) {
    if (input.format() == format) input = input | alpha_filter("premultiply", embedded::premultiply, Depth::f32);
  }
  const Node result = filter(inputs);
  const Depth depth = depth_of(plain.format());
  // A result of another format may be data, such as a gradient.
  if (plain.format() != format && !gives_colours) return result | Convert({.to = depth});
  return result | alpha_filter("unpremultiply", embedded::unpremultiply, depth, depth_of(format));
}

Node pointwise::with_alpha_of(const Node& result, const Node& original, double factor) {
  const auto write = [factor](kernel::Arguments& arguments) { arguments.set_float("factor", factor); };
  return common::add_pixel_stage(
      "keep alpha", {result, original}, result.format(),
      {.source = embedded::keep_alpha, .ports = {{.name = "result"}, {.name = "original"}}, .arguments = write});
}

Premultiply::Premultiply(const Options& /*options*/) : Filter(alpha_filter("premultiply", embedded::premultiply)) {}

Unpremultiply::Unpremultiply(const Options& /*options*/)
    : Filter(alpha_filter("unpremultiply", embedded::unpremultiply)) {}

Premultiplied::Premultiplied(const Filter& filter)
    : Filter(filter.name(), filter.input_count(),
             [filter](const std::vector<Node>& inputs) { return pointwise::premultiplied(filter, inputs, false); }) {}

}  // namespace texflow
