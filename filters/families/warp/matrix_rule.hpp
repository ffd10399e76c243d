// Matrices and angles, as the host sees them.
#pragma once

#include <cmath>

#include "runtime/core/errors.hpp"
#include "runtime/kernel/stage.hpp"

namespace texflow::warp {

using std::cos, std::fabs, std::fmax, std::fmin, std::fmod, std::frexp, std::isfinite, std::ldexp, std::round, std::sin;
#define FUNCTION inline
#include "filters/families/warp/matrix_rule.cl"
#undef FUNCTION

/// Throws unless the device can work out the same from an option that lies in its memory.
inline void require_doubles(const kernel::Situation& situation, std::string_view stage, std::string_view option) {
  if (situation.device.has_doubles) return;
  fail(ErrorKind::unsupported, "{}: {} in device memory needs doubles, which {} lacks", stage, option,
       situation.device.info.id);
}

}  // namespace texflow::warp
