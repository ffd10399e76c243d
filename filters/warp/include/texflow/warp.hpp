// Filters that read each pixel from a computed position. Whole coordinates are pixel centres, as in OpenCV.
// A position that is huge or not a number lies far outside the image, and so gives the border.
// A pixel that is not a number spreads to the results whose taps include it: 1, 2x2 or 4x4, by the method.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// How a position between pixels is read.
enum class Interpolation : std::uint8_t {
  nearest,  ///< Ties go to the even pixel.
  linear,   ///< Between 2x2 pixels.
  cubic,    ///< OpenCV's, with a = -0.75.
};

/// `cv::warpAffine`.
class TEXFLOW_API Affine : public Filter {
 public:
  struct Options {
    /// Row by row, from the input to the result. A parameter that has no inverse gives the border everywhere.
    Numbers matrix{};
    Size size{};           ///< The result's. Default: the input's.
    bool inverse = false;  ///< The matrix goes from the result to the input, as with `cv::WARP_INVERSE_MAP`.
    Interpolation method = Interpolation::linear;
    Border border = Border::constant;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
    bool snap = false;       ///< Rounds positions as OpenCV 4 does, to 1/32 pixel. OpenCV 5 does not.
  };
  /// The matrix must be given, and is 2x3.
  explicit Affine(const Options& options);
};

/// `cv::warpPerspective`.
class TEXFLOW_API Perspective : public Filter {
 public:
  using Options = Affine::Options;
  /// The matrix must be given, and is 3x3.
  explicit Perspective(const Options& options);
};

/// Turns an image about its centre. `Turn` does multiples of 90 degrees at no cost.
class TEXFLOW_API Rotate : public Filter {
 public:
  struct Options {
    Number degrees{};     ///< Counter-clockwise.
    bool expand = false;  ///< Grows the result to hold the corners. The angle cannot then be a parameter.
    Interpolation method = Interpolation::linear;
    Border border = Border::constant;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
    bool snap = false;       ///< As for `Affine`.
  };
  explicit Rotate(const Options& options);
};

/// `cv::remap`. It takes the image, then the maps, which have the result's size and hold positions in the image.
class TEXFLOW_API Remap : public Filter {
 public:
  /// The images that follow the first.
  enum class Maps : std::uint8_t {
    xy,           ///< One map with two channels, usually f32x2.
    x_and_y,      ///< Two maps with one channel, usually f32x1.
    fixed_point,  ///< From `cv::convertMaps`: whole pixels in s16x2, then 32nds in u16x1 or s16x1, as y * 32 + x.
  };
  struct Options {
    Maps maps = Maps::xy;
    Interpolation method = Interpolation::linear;
    Border border = Border::constant;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
    bool snap = false;       ///< As for `Affine`.
  };
  Remap() : Remap(Options{}) {}
  explicit Remap(const Options& options);
};

/// `cv::undistort`, with no map in memory.
class TEXFLOW_API Undistort : public Filter {
 public:
  struct Options {
    Numbers camera{};      ///< fx, fy, cx, cy in pixels, or the 3x3 camera matrix. It must be given.
    Numbers distortion{};  ///< k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4. Those left out are 0.
    Numbers new_camera{};  ///< The result's camera. Default: `camera`.
    Size size{};           ///< The result's. Default: the input's.
    Interpolation method = Interpolation::linear;
    Border border = Border::constant;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
    bool snap = false;       ///< As for `Affine`.
  };
  explicit Undistort(const Options& options);
};

}  // namespace texflow
