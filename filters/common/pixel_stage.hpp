#pragma once

#include "runtime/graph/description.hpp"

namespace texflow::common {

/// Adds a pointwise stage whose code is settled once its inputs' formats are known.
Node add_pixel_stage(std::string name, const std::vector<Node>& inputs, Format result, kernel::Code code,
                     bool takes_s32 = false);
/// The same for one whose last input is a value, which it reads through the port `value`.
Node add_stage_with_value(std::string name, const Node& image, const Node& value, Format result, kernel::Code code);

/// For one that looks at `y` or the height, and so asks `Arguments::strip`. A second input is a value.
Node add_placed_stage(std::string name, const std::vector<Node>& inputs, kernel::Code code);

constexpr bool has_alpha(Format format) { return channels_of(format) % 2 == 0; }
/// The channels that a stage with the option `keep_alpha` changes.
constexpr int changed_channels(Format format, bool keep_alpha) {
  return channels_of(format) - (keep_alpha && has_alpha(format) ? 1 : 0);
}

/// The format that an option `to` asks for.
inline Format with_depth(Format format, std::optional<Depth> to) {
  return make_format(to.value_or(depth_of(format)), channels_of(format));
}

}  // namespace texflow::common
