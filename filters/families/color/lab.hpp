#pragma once

#include "runtime/kernel/stage.hpp"

namespace texflow::color {

/// The source and the arguments for L*a*b*, or with `inverse` for the way back.
kernel::Code lab_code(Depth depth, bool inverse, bool linear);

}  // namespace texflow::color
