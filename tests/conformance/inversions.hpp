#pragma once

#include <texflow/pointwise.hpp>

#include "tests/support/conformance.hpp"

namespace texflow::test {

/// An 8-bit case with a stage fused in on either side, so that its spans must hold whole pixels.
inline Case between_inversions(Case plain) {
  const Gain inversion({.gain = -1, .bias = 255});
  plain.name += " between inversions";
  plain.filter = inversion | plain.filter | inversion;
  plain.reference = [within = plain.reference](const Mats& inputs) -> cv::Mat {
    const cv::Scalar white = cv::Scalar::all(255);
    return white - within({white - inputs[0]});
  };
  return plain;
}

}  // namespace texflow::test
