// Host images that the device cannot hold, which run in strips unasked.
#pragma once

#include "runtime/execution/pipeline.hpp"

namespace texflow::execution {

/// Whether an item certainly does not fit, and all could run in strips.
bool outgrows_device(const Items& items, const backend::Abilities& device);
/// Whether strips may succeed where a run has found too little memory.
bool may_retry_in_strips(const Items& items);

/// Runs one item after another, and waits. The views must have been checked.
void run_items_in_strips(PipelineState& pipeline, const Items& items, ItemParameters& parameters);

}  // namespace texflow::execution
