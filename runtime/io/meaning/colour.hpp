// What the library itself needs of colour, beyond <texflow/io/edit.hpp>.
#pragma once

#include <texflow/io/edit.hpp>

#include "runtime/io/meaning/curves.hpp"

namespace texflow::io {

/// Whether the frame is floats that are proportional to light, and so may pass white.
bool is_linear_light(const Frame& frame);

/// As `convert_to_srgb`, for a frame whose pixels nobody shares.
void convert_to_srgb_in_place(Frame& frame);

/// Drops the label, and whatever else names another colour space.
void declare_srgb(Frame& frame);

}  // namespace texflow::io
