// Derivatives and sharpening. A NaN spoils the pixels whose windows hold it.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::Sobel`.
class TEXFLOW_API Sobel : public Filter {
 public:
  struct Options {
    int dx = 0;    ///< The order of the derivative along a row.
    int dy = 0;    ///< The order down a column. At least one of the two is positive.
    int size = 3;  ///< Odd, up to 31. 1 takes three taps and does not smooth across them.
    Number scale = 1;
    Number delta{};  ///< Added to the result.
    Border border = Border::reflect101;
    Numbers border_value{};
    std::optional<Depth> to{};  ///< The result's depth. Default: s16 for u8, f16 for f16, otherwise f32.
  };
  explicit Sobel(const Options& options);
};

/// `cv::Scharr`: a 3x3 first derivative that is truer to direction than Sobel's. The options mean what `Sobel`'s do.
class TEXFLOW_API Scharr : public Filter {
 public:
  struct Options {
    int dx = 0;  ///< One of `dx` and `dy` is 1, and the other 0.
    int dy = 0;
    Number scale = 1;
    Number delta{};
    Border border = Border::reflect101;
    Numbers border_value{};
    std::optional<Depth> to{};
  };
  explicit Scharr(const Options& options);
};

/// `cv::Laplacian`: the sum of Sobel's two second derivatives. The options mean what `Sobel`'s do.
class TEXFLOW_API Laplacian : public Filter {
 public:
  struct Options {
    int size = 1;
    Number scale = 1;
    Number delta{};
    Border border = Border::reflect101;
    Numbers border_value{};
    std::optional<Depth> to{};
  };
  explicit Laplacian(const Options& options);
};

/// Unsharp masking: `image + amount * (image - blurred)`, where `blurred` is `Gaussian`'s result.
class TEXFLOW_API Unsharp : public Filter {
 public:
  struct Options {
    Number sigma = 1;
    Number amount = 1;
    Number threshold{};  ///< A sample that differs from the blurred one by less stays as it is.
    Border border = Border::reflect101;
    Numbers border_value{};
  };
  explicit Unsharp(const Options& options);
};

}  // namespace texflow
