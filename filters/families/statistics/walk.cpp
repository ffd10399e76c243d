#include "filters/families/statistics/walk.hpp"

#include "filters/families/statistics/embedded.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::statistics {

int walk_pixels(Format format) {
  return std::max(4, 16 / (channels_of(format) == 3 ? sample_bytes(depth_of(format)) : pixel_bytes(format)));
}

kernel::Code walking_code(std::string_view stage, Source source, const std::vector<Node>& inputs, Border border) {
  const Format format = inputs.front().format();
  const int pixels = walk_pixels(format);
  kernel::Code code{.source = source,
                    .defines = {{"MASKED", inputs.size() > 1}},
                    .ports = {{.border = border, .span = pixels * channels_of(format)}},
                    .parts = {embedded::walk}};
  if (inputs.size() > 1) {
    require(inputs[1].format() == Format::u8x1, "{}: the mask must be u8x1, not {}", stage,
            to_string(inputs[1].format()));
    code.ports.push_back({.name = "mask", .span = pixels});
  }
  return code;
}

Size walked_size(std::string_view stage, std::span<const kernel::Operand> inputs) {
  require(inputs.back().size == inputs.front().size, "{}: the mask must be {} like the image, not {}", stage,
          inputs.front().size, inputs.back().size);
  return inputs.front().size;
}

}  // namespace texflow::statistics
