// The variants of warps whose pixels each take their own number of taps.
#pragma once

#include "runtime/kernel/stage.hpp"

namespace texflow::warp {

/// The text of `general`, which defines `$pixel`, as a whole kernel.
std::string cluster_text(std::string_view general);

/// `text` comes from `cluster_text`, and outlives the variants.
std::vector<kernel::Variant> cluster_variants(const kernel::Situation& situation, const kernel::Code& general,
                                              std::string_view text);

}  // namespace texflow::warp
