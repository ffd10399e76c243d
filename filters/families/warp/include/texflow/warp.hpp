// Filters that read each pixel from a computed position. Whole coordinates are pixel centres, as in OpenCV.
// A position that is huge or not a number lies far outside the image, and so gives the border.
// A pixel that is not a number spreads to the results whose taps include it: 1, 2x2, 4x4 or 8x8, by the method.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// How a position between pixels is read.
enum class Interpolation : std::uint8_t {
  nearest,  ///< Ties go to the even pixel.
  linear,   ///< Between 2x2 pixels.
  cubic,    ///< OpenCV's, with a = -0.75.
  lanczos,  ///< `cv::INTER_LANCZOS4`, between 8x8 pixels.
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
    /// Where the warp shrinks, averages all that a pixel covers in the input, which OpenCV does not. Elsewhere it
    /// changes nothing.
    bool antialias = false;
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
    bool antialias = false;  ///< As for `Affine`. A turn shrinks nothing, so the result is the same.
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
    bool antialias = false;  ///< As for `Affine`. A pixel reaches halfway to its neighbours, unless the map jumps.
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
    bool antialias = false;  ///< As for `Affine`.
  };
  explicit Undistort(const Options& options);
};

/// How an image lays out the directions around a camera.
enum class Projection : std::uint8_t {
  perspective,  ///< A pinhole camera's.
  equirect,     ///< 360 degrees across and 180 down, with straight ahead at the centre.
  /// Six square faces, row by row: right, left, up, down, front, back. The image's shape says how they lie: 3 by 2, 6
  /// by 1, 2 by 3 or 1 by 6. One of 4 by 3 is a cross, with left, front, right and back in its middle row.
  cubemap,
  fisheye,  ///< The model of `cv::fisheye`. Without distortion, the radius grows evenly with the angle.
};

/// Converts between projections, with no seam at the date line, the poles or a cube's edges.
class TEXFLOW_API Reproject : public Filter {
 public:
  struct Options {
    Projection from = Projection::equirect;
    Projection to = Projection::perspective;
    /// The result's. Default: the input's, if the projections are the same or both a camera's. Otherwise a quarter
    /// turn keeps its pixels, as if each camera had its default `fov`, and a camera's result is square.
    Size size{};
    Number yaw{};          ///< Degrees that the view turns to the right.
    Number pitch{};        ///< Degrees that it then tilts up.
    Number roll{};         ///< Degrees that it then rolls clockwise, so that the scene turns the other way.
    bool inverse = false;  ///< The angles say where the input looks, which undoes a reprojection with the same ones.
    /// Degrees across the width of a perspective or fisheye result; or of such an input, if the result is neither.
    /// Default: 90 for a perspective, and 180 for a fisheye.
    std::optional<Number> fov{};
    std::optional<Number> from_fov{};  ///< The same, always of the input.
    Numbers camera{};      ///< The input's fx, fy, cx, cy in pixels, or its 3x3 matrix, in place of a field of view.
    Numbers distortion{};  ///< k1 to k4 of a fisheye input. Those left out are 0.
    Numbers new_camera{};  ///< As `camera`, of the result.
    Numbers new_distortion{};  ///< As `distortion`, of the result.
    Interpolation method = Interpolation::linear;
    Numbers border_value{};  ///< For what the input does not see. Default: 0.
    bool antialias = true;   ///< As for `Affine`.
  };
  explicit Reproject(const Options& options);
};

}  // namespace texflow
