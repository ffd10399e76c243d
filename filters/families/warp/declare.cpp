#include <cmath>
#include <numbers>
#include <texflow/warp.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Interpolation> = "nearest|linear|cubic|lanczos";
template <>
inline constexpr std::string_view enum_names<Projection> = "perspective|equirect|cubemap|fisheye";
template <>
inline constexpr std::string_view enum_names<Remap::Maps> = "xy|x_and_y|fixed_point";

namespace {

constexpr const char* antialias_help = "Where the warp shrinks, averages all that each pixel covers.";

/// Labels must not mix.
template <class Options>
void keep_labels(Options& options) {
  options.method = Interpolation::nearest;
  options.antialias = false;
}

// Warps count from the first pixel's centre, and mappings from its corner.
std::optional<Mapping> matrix_mapping(const Affine::Options& options, Size /*from*/, Size /*to*/) {
  std::vector<double> m = options.matrix.initial();
  if (m.size() == 9) {
    if (m[6] != 0 || m[7] != 0) return std::nullopt;
    for (int i = 0; i < 6; ++i) m[i] /= m[8];
  }
  const double area = m[0] * m[4] - m[1] * m[3];
  if (!std::isnormal(area)) return std::nullopt;
  if (options.inverse) {
    m = {m[4] / area,  -m[1] / area, (m[1] * m[5] - m[4] * m[2]) / area,
         -m[3] / area, m[0] / area,  (m[3] * m[2] - m[0] * m[5]) / area};
  }
  return Mapping{m[0], m[1], m[2] + (1 - m[0] - m[1]) / 2, m[3], m[4], m[5] + (1 - m[3] - m[4]) / 2};
}

std::optional<Mapping> rotate_mapping(const Rotate::Options& options, Size from, Size to) {
  const double radians = std::fmod(options.degrees.initial(), 360) * std::numbers::pi / 180;
  const auto exact = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };  // At quarter turns.
  const double cosine = exact(std::cos(radians));
  const double sine = exact(std::sin(radians));
  return Mapping{cosine, sine,   (to.width - cosine * from.width - sine * from.height) / 2,
                 -sine,  cosine, (to.height + sine * from.width - cosine * from.height) / 2};
}

template <class F, class Options>
void declare_sampling(Declare<F, Options>& stage, std::string_view function) {
  stage.key("method", &Options::method, "How pixels are interpolated.")
      .border()
      .key("snap", &Options::snap, "Rounds positions to 1/32 pixel, as OpenCV 4 does and OpenCV 5 does not.")
      .key("antialias", &Options::antialias, antialias_help)
      .for_masks(keep_labels)
      .reference(
          "a model of OpenCV 5's " + std::string(function) +
          ", or with snap OpenCV 4 itself. Within 1 level, or 2 where a texture unit interpolates, plus what a "
          "thousandth of a pixel is worth; beyond 4K, more in proportion. A NaN spoils the pixels whose taps hold it. "
          "With antialias, the mean of 16x16 such samples in each pixel, to 48 dB on photos.");
}

template <class F>
void declare_matrix(Declare<F> stage, std::string example, std::string_view function) {
  stage.key("matrix", &Affine::Options::matrix, "Row by row, from the input to the result. Required.")
      .key("size", &Affine::Options::size, "The result's size. Default: the input's.")
      .key("inverse", &Affine::Options::inverse, "The matrix goes from the result to the input.")
      .moves(matrix_mapping)
      .example(std::move(example));
  declare_sampling(stage, function);
}

void declare_reproject(std::vector<StageDeclaration>& stages) {
  using Options = Reproject::Options;
  Declare<Reproject>(stages, "reproject", Role::resampling,
                     "Converts between panoramas, cubemaps, fisheyes and plain views; see warps.md.")
      .key("from", &Options::from, "The input's projection.")
      .key("to", &Options::to, "The result's projection.")
      .key("size", &Options::size, "The result's size. Default: one that keeps the input's detail.")
      .key("yaw", &Options::yaw, "Degrees that the view turns to the right.")
      .key("pitch", &Options::pitch, "Degrees that it then tilts up.")
      .key("roll", &Options::roll, "Degrees that it then rolls clockwise.")
      .key("inverse", &Options::inverse, "The angles say where the input looks.")
      .key("fov", &Options::fov,
           "Degrees across a perspective or fisheye result, or else such an input. Default: 90, or 180 for a fisheye.")
      .key("from_fov", &Options::from_fov, "The same, always of the input.")
      .key("camera", &Options::camera, "The input's fx,fy,cx,cy in pixels or 3x3 matrix, instead of a field of view.")
      .key("distortion", &Options::distortion, "k1,k2,k3,k4 of a fisheye input, as in cv::fisheye.")
      .key("new_camera", &Options::new_camera, "As camera, of the result.")
      .key("new_distortion", &Options::new_distortion, "As distortion, of the result.")
      .key("method", &Options::method, "How pixels are interpolated.")
      .key("border_value", &Options::border_value,
           "For what the input does not see: one value, or one for each channel.", Units::pixel)
      .key("antialias", &Options::antialias, antialias_help)
      .for_masks(keep_labels)
      .example("reproject from=equirect to=fisheye fov=270 pitch=-90 size=112x112")
      .reference(
          "a model in doubles, and cv::fisheye's maps. Within 1 level, or 2 where a texture unit interpolates, plus "
          "what a thousandth of a pixel is worth. With antialias, the mean of 16x16 such samples in each pixel, to 48 "
          "dB on photos.");
}

}  // namespace

void declare_warp(std::vector<StageDeclaration>& stages) {
  declare_matrix<Affine>({stages, "affine", Role::resampling, "Warps by a 2x3 matrix."},
                         "affine matrix=1,0.2,-10;0,1,0", "cv::warpAffine");
  declare_matrix<Perspective>({stages, "perspective", Role::resampling, "Warps by a 3x3 matrix."},
                              "perspective matrix=1,0.1,0;0,1.1,0;0,0.0005,1", "cv::warpPerspective");
  declare_sampling(Declare<Rotate>(stages, "rotate", Role::resampling, "Turns by any angle about the centre.")
                       .key("degrees", &Rotate::Options::degrees, "Counter-clockwise.")
                       .key("expand", &Rotate::Options::expand, "Grows the result to hold the corners.")
                       .moves(rotate_mapping)
                       .example("rotate degrees=7.5 method=cubic border=reflect"),
                   "cv::warpAffine");
  declare_sampling(
      Declare<Undistort>(stages, "undistort", Role::resampling, "Removes a lens's distortion.")
          .key("camera", &Undistort::Options::camera, "fx,fy,cx,cy in pixels, or the 3x3 camera matrix. Required.")
          .key("distortion", &Undistort::Options::distortion,
               "k1,k2,p1,p2,k3,k4,k5,k6,s1,s2,s3,s4, as in OpenCV. Those left out are 0.")
          .key("new_camera", &Undistort::Options::new_camera, "The result's camera. Default: camera.")
          .key("size", &Undistort::Options::size, "The result's size. Default: the input's.")
          .example("undistort camera=500,500,320,240 distortion=-0.25,0.08"),
      "cv::initUndistortRectifyMap and cv::remap");
  declare_reproject(stages);
  Declare<Remap>(stages, "remap", "Reads each pixel from the position that further images give.")
      .key("maps", &Remap::Options::maps, "One map of two channels, two of one, or those of cv::convertMaps.")
      .key("method", &Remap::Options::method, "How pixels are interpolated.")
      .border()
      .key("snap", &Remap::Options::snap, "Rounds positions to 1/32 pixel, as OpenCV 4 does.")
      .key("antialias", &Remap::Options::antialias, antialias_help);
}

}  // namespace texflow::text
