#pragma once

#include <texflow/batch.hpp>

#include "apps/bench/cells/cell.hpp"
#include "apps/bench/measure/rig.hpp"

namespace texflow::bench::npp {

/// The wall time of resizing each list of u8x3 images into its tensor in one call. `kind` is as for `cvcuda::measure`.
Measurement time_resize_batches(const Rig& rig, const std::vector<std::vector<View>>& inputs,
                                const std::vector<Tensor>& outputs, const std::string& kind);

}  // namespace texflow::bench::npp
