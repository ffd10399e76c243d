// The host's side of walk.cl.
#pragma once

#include "filters/common/collective.hpp"

namespace texflow::statistics {

/// The pixels in one load.
int walk_pixels(Format format);
/// Code that walks the first input, under the mask that is the second if there is one. Throws for a wrong mask.
kernel::Code walking_code(std::string_view stage, Source source, const std::vector<Node>& inputs,
                          Border border = Border::replicate);
/// The image's size. Throws if the mask has another.
Size walked_size(std::string_view stage, std::span<const kernel::Operand> inputs);

}  // namespace texflow::statistics
