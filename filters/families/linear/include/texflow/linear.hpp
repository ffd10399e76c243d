#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::GaussianBlur`. Give `sigma` or `size`. 8-bit results are identical to OpenCV's, as far as `like` says.
class TEXFLOW_API Gaussian : public Filter {
 public:
  /// Whose weights an 8-bit image gets.
  enum class Like : std::uint8_t {
    texflow,  ///< OpenCV's 8-bit weights up to sigma 20, and unquantised ones above, where OpenCV's leave ripple.
    opencv,   ///< OpenCV's 8-bit weights at any sigma.
  };
  struct Options {
    Number sigma{};    ///< In pixels. 0 derives it from `size`.
    Number sigma_y{};  ///< Down the columns. 0 takes `sigma`.
    Size size{};       ///< Odd taps on each axis. 0 derives them from the sigma.
    Border border = Border::reflect101;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
    Like like = Like::texflow;
  };
  explicit Gaussian(const Options& options);
};

/// `cv::filter2D`: the kernel is not flipped. One of rank 1 runs as two 1D passes.
class TEXFLOW_API Convolve : public Filter {
 public:
  struct Options {
    std::vector<std::vector<double>> kernel{};  ///< Rows of weights, of equal length. It must be given.
    bool normalize = false;                     ///< Divides the weights by their sum.
    Number scale = 1;                           ///< Multiplies the weights.
    Number delta{};                             ///< Added to the result.
    std::optional<Point> anchor{};              ///< The tap over the output pixel. Default: size / 2.
    Border border = Border::reflect101;
    Numbers border_value{};     ///< For `Border::constant`. Default: 0.
    std::optional<Depth> to{};  ///< The result's depth. Default: the input's.
  };
  explicit Convolve(const Options& options);
};

/// `cv::sepFilter2D`.
class TEXFLOW_API Separable : public Filter {
 public:
  struct Options {
    Numbers x = 1;                  ///< Weights along a row.
    Numbers y = 1;                  ///< Weights down a column.
    bool normalize = false;         ///< Divides the weights by their sum.
    Number scale = 1;               ///< Multiplies the weights.
    Number delta{};                 ///< Added to the result.
    std::optional<Point> anchor{};  ///< The tap over the output pixel. Default: size / 2.
    Border border = Border::reflect101;
    Numbers border_value{};     ///< For `Border::constant`. Default: 0.
    std::optional<Depth> to{};  ///< The result's depth. Default: the input's.
  };
  explicit Separable(const Options& options);
};

}  // namespace texflow
