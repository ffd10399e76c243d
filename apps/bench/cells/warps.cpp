#include "apps/bench/cells/warps.hpp"

#include <opencv2/imgproc.hpp>

#include "apps/bench/measure/pictures.hpp"
#include "apps/bench/npp/geometry.hpp"

namespace texflow::bench {

Tolerance snapping_tolerance(Format format, Interpolation method) {
  if (method == Interpolation::nearest) return {.mean = 0.05 * level(format)};
  return {.max = 10 * level(format), .mean = 0.25 * level(format)};
}

Operation matrix_warp(const cv::Mat& matrix, Interpolation method, Format format) {
  const Affine::Options options{.matrix = std::vector<double>(matrix.reshape(1, 1)), .method = method};
  Operation operation{.filter = matrix.rows == 2 ? Filter(Affine(options)) : Perspective(options),
                      .opencv =
                          [=](cv::InputArray in, cv::OutputArray out) {
                            if (matrix.rows == 2)
                              return cv::warpAffine(in, out, matrix, in.size(), static_cast<int>(method));
                            cv::warpPerspective(in, out, matrix, in.size(), static_cast<int>(method));
                          },
                      .tolerance = snapping_tolerance(format, method),
                      .npp_difference = skips_border};
  if constexpr (npp::available) operation.npp_routes = npp::warp(matrix, method);
  if (matrix.rows == 2 && method == Interpolation::linear) operation.cvcuda = {"affine", options.matrix.initial()};
  return operation;
}

}  // namespace texflow::bench
