// The variants of warps whose pixels each take their own number of taps.
#pragma once

#include "runtime/kernel/stage.hpp"

namespace texflow::warp {

/// `general` defines `$pixel`, and with `has_quads` also the `$quad` of clusters.cl.
std::vector<kernel::Variant> cluster_variants(const kernel::Situation& situation, const kernel::Code& general,
                                              bool has_quads);

}  // namespace texflow::warp
