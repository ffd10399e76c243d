#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::bilateralFilter`, for every format: a round window, and one weight for all channels from the sum of their
/// absolute differences.
class TEXFLOW_API Bilateral : public Filter {
 public:
  struct Options {
    int diameter = 0;      ///< Of the window, in pixels. 0 derives it from `sigma_space`.
    Number sigma_color{};  ///< How unlike pixels may be and still mix, in their own units.
    Number sigma_space{};  ///< In pixels. Give both: either sigma at or below 1e-6 copies the image.
    Border border = Border::reflect101;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
  };
  explicit Bilateral(const Options& options);
};

/// `cv::ximgproc::jointBilateralFilter`. It takes the image, then a guide of the same size, from which the weights
/// come; `sigma_color` is in the guide's units. A NaN in either image spoils its own pixel and no other.
class TEXFLOW_API JointBilateral : public Filter {
 public:
  using Options = Bilateral::Options;
  explicit JointBilateral(const Options& options);
};

}  // namespace texflow
