#pragma once

#include <texflow/threshold.hpp>

namespace texflow::thresholds {

/// The threshold whose level is a value on the device.
Filter measured_threshold(const Threshold::Options& options);

}  // namespace texflow::thresholds
