// Boxes and ranks. Borders replicate, as NPP's do.
#pragma once

#include <opencv2/imgproc.hpp>
#include <texflow/rank.hpp>

#include "apps/bench/cells/cell.hpp"

namespace texflow::bench {

Operation box_of(int side, const Input& input);
Operation median_of(int side, const Input& input);
Operation morphology_of(cv::MorphTypes kind, Shape shape, int side, const Input& input);

}  // namespace texflow::bench
