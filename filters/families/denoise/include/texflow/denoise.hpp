#pragma once

#include <texflow/pointwise.hpp>

namespace texflow {

/// Non-local means of an 8-bit image: each pixel becomes a mean of those nearby whose surroundings look like its own.
/// It is identical to `cv::fastNlMeansDenoising`, or with `color_strength` to `cv::fastNlMeansDenoisingColored`.
class TEXFLOW_API NlMeans : public Filter {
 public:
  struct Options {
    Number strength = 3;  ///< OpenCV's `h`, in levels: about the noise's standard deviation.
    /// Filters lightness and colour apart, in L*a*b*, and colour with this strength. Alpha then stays as it is.
    std::optional<Number> color_strength{};
    int patch = 7;                        ///< The side of the surroundings that are compared: odd, up to 15.
    int search = 21;                      ///< The side of the window that is searched: odd, up to 63.
    std::optional<Color::Order> order{};  ///< For `color_strength`: the image's channels. Default: rgb or rgba.
  };
  NlMeans() : NlMeans(Options{}) {}
  explicit NlMeans(const Options& options);
};

}  // namespace texflow
