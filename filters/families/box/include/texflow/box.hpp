#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::boxFilter`, and so `cv::blur`. Its cost hardly grows with the size. A NaN spoils the windows that hold it and,
/// unlike in OpenCV, no others.
class TEXFLOW_API Box : public Filter {
 public:
  struct Options {
    Size size{3, 3};                ///< The window's.
    bool normalize = true;          ///< Gives the window's mean, not its sum.
    std::optional<Point> anchor{};  ///< The window's place over the output pixel. Default: size / 2.
    Border border = Border::reflect101;
    Numbers border_value{};     ///< For `Border::constant`. Default: 0.
    std::optional<Depth> to{};  ///< The result's depth. Default: the input's.
  };
  Box() : Box(Options{}) {}
  explicit Box(const Options& options);
};

}  // namespace texflow
