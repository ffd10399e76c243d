// From what a container gave to what `Frame` promises: each fact in one place, and no picture in the metadata.
#pragma once

#include "runtime/io/containers/account.hpp"

namespace texflow::io {

/// Takes a frame as it is stored, with an `orientation` of 0 unless its container has the last word on that.
/// `colours` is what a profile must be for: 1, 3, or 4 for inks.
void settle(Frame& frame, int colours, Contents& contents);

/// Makes the size and the metadata of a settled frame those of upright pixels.
void turn_upright(Frame& frame, Contents& contents);

}  // namespace texflow::io
