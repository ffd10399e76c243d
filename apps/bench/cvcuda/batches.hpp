#pragma once

#include <texflow/types.hpp>

#include "apps/bench/results/results.hpp"

namespace texflow::bench::cvcuda {

/// The best of its ways to do a `kind` of work in cvcuda_batches.py, on these regions of a picture. Nothing if
/// `python3` cannot import it, PyTorch, OpenCV and Pillow.
std::optional<Measurement> measure(const std::string& kind, Size picture, const std::vector<std::vector<Rect>>& draws,
                                   Size target, bool planar_floats);

}  // namespace texflow::bench::cvcuda
