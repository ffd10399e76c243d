// OpenCV's functions that follow shapes.
#include <texflow/pointwise.hpp>
#include <texflow/structure.hpp>

#include "filters/faces/calls/arguments.hpp"

namespace texflow::calls {

Call Canny(const Varying& threshold1, const Varying& threshold2, int aperture_size, bool l2_gradient) {
  const auto build = [=](const Given& given) {
    const bool gradients = given.inputs.size() == 2;
    require(depth_of(given.format()) == (gradients ? Depth::s16 : Depth::u8), "it takes CV_8U, or dx and dy as CV_16S");
    return given | texflow::Canny({given.number(0), given.number(1), aperture_size, l2_gradient, gradients});
  };
  return {build, {threshold1.values, threshold2.values}, cv_8u};
}

Call connectedComponents(int connectivity, int ltype, int capacity) {
  require(ltype == cv_32s || ltype == cv_16u, "the labels must be CV_32S or CV_16U");
  const auto build = [=](const Given& given) {
    const ComponentStats found = component_stats(given.inputs[0], std::max(capacity, 1), {connectivity});
    std::vector results{ltype == cv_32s ? found.labels : found.labels | Convert({.to = Depth::u16}), found.count};
    if (capacity > 0) results.insert(results.end(), {found.boxes, found.centroids});
    return results;
  };
  return {build, {}, cv_32f};
}

Call distanceTransform(int distance_type, int mask_size, int dst_type) {
  using enum Distance::Metric;
  enum DistanceCode : int { dist_l1 = 1, dist_l2, dist_c };
  require(distance_type >= dist_l1 && distance_type <= dist_c,
          "the distance must be DIST_L1, DIST_L2 or DIST_C, not {}", distance_type);
  require(mask_size == 0 || mask_size == 3 || mask_size == 5, "the mask size must be 3, 5 or DIST_MASK_PRECISE, not {}",
          mask_size);
  const Distance::Metric metric = distance_type == dist_l1  ? city_block
                                  : distance_type == dist_c ? chessboard
                                  : mask_size == 0          ? euclidean
                                  : mask_size == 3          ? chamfer_3
                                                            : chamfer_5;
  const bool bytes = dst_type == cv_8u && distance_type == dist_l1;
  return {[=](const Given& given) {
            return given | (Distance({metric}) | (bytes ? Convert({.to = Depth::u8}) : Filter()));
          },
          {},
          cv_32f};
}

}  // namespace texflow::calls
