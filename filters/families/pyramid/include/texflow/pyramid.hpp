// The steps of a Gaussian pyramid, with the weights 1, 4, 6, 4, 1. Integer results are identical to OpenCV's.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::pyrDown`: blurs, and keeps every second row and column from the first on.
class TEXFLOW_API PyrDown : public Filter {
 public:
  struct Options {
    Size size{};  ///< The result's, within a pixel of half the input's. Default: half, rounded up.
    Border border = Border::reflect101;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
  };
  PyrDown() : PyrDown(Options{}) {}
  explicit PyrDown(const Options& options);
};

/// `cv::pyrUp`: puts zeros between the rows and the columns, and blurs.
class TEXFLOW_API PyrUp : public Filter {
 public:
  struct Options {
    Size size{};  ///< The result's, within a pixel of twice the input's. Default: twice.
  };
  PyrUp() : PyrUp(Options{}) {}
  explicit PyrUp(const Options& options);
};

}  // namespace texflow
