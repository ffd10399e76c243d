// Derivatives and sharpening. A NaN spoils the pixels whose windows hold it.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::Sobel`.
class TEXFLOW_API Sobel : public Filter {
 public:
  struct Options {
    int dx = 0;        ///< The order of the derivative along a row.
    int dy = 0;        ///< The order down a column. At least one of the two is positive.
    int size = 3;      ///< Odd, up to 31. 1 takes three taps and does not smooth across them.
    Number scale = 1;  ///< Multiplies the result.
    Number delta{};    ///< Added to the result.
    Border border = Border::reflect101;
    Numbers border_value{};     ///< For `Border::constant`. Default: 0.
    std::optional<Depth> to{};  ///< The result's depth. Default: s16 for u8, the same for floats, otherwise f32.
  };
  explicit Sobel(const Options& options);
};

/// `cv::Scharr`: a 3x3 first derivative that is truer to direction than Sobel's.
class TEXFLOW_API Scharr : public Filter {
 public:
  struct Options {
    int dx = 0;        ///< 1 for the derivative along a row.
    int dy = 0;        ///< 1 for the derivative down a column. Exactly one of the two is 1.
    Number scale = 1;  ///< Multiplies the result.
    Number delta{};    ///< Added to the result.
    Border border = Border::reflect101;
    Numbers border_value{};     ///< For `Border::constant`. Default: 0.
    std::optional<Depth> to{};  ///< The result's depth. Default: as for `Sobel`.
  };
  explicit Scharr(const Options& options);
};

/// `cv::Laplacian`: the sum of Sobel's two second derivatives.
class TEXFLOW_API Laplacian : public Filter {
 public:
  struct Options {
    int size = 1;      ///< Odd, up to 31. 1 takes the four neighbours.
    Number scale = 1;  ///< Multiplies the result.
    Number delta{};    ///< Added to the result.
    Border border = Border::reflect101;
    Numbers border_value{};     ///< For `Border::constant`. Default: 0.
    std::optional<Depth> to{};  ///< The result's depth. Default: as for `Sobel`.
  };
  Laplacian() : Laplacian(Options{}) {}
  explicit Laplacian(const Options& options);
};

/// Unsharp masking: `image + amount * (image - blurred)`, where `blurred` is `Gaussian`'s result.
class TEXFLOW_API Unsharp : public Filter {
 public:
  struct Options {
    Number sigma = 1;    ///< Of the blur, in pixels.
    Number amount = 1;   ///< How much of the difference is added.
    Number threshold{};  ///< A sample that differs from the blurred one by less stays as it is.
    Border border = Border::reflect101;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
  };
  Unsharp() : Unsharp(Options{}) {}
  explicit Unsharp(const Options& options);
};

}  // namespace texflow
