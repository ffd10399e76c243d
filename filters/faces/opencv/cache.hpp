// The bounded cache of runners behind OpenCV's stateless functions.
#pragma once

#include "filters/faces/opencv/array_runner.hpp"

namespace texflow::ocv {

/// The call is compiled only if the cache has no runner for its key, this site and these types.
void run_call(const calls::Call& call, const Arrays& arrays);

}  // namespace texflow::ocv
